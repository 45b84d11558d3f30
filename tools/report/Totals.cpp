#include "tools/report/Totals.h"

using namespace llvm;

namespace wavefold::report {

std::vector<Totals> totalsByTarget(ArrayRef<Comparison> Results) {
  MapVector<StringRef, Totals> ByTarget;
  for (const Comparison &C : Results) {
    Totals &Total = ByTarget[C.Target];
    Total.Sum.Target = C.Target;
    ++Total.Functions;
    Total.Changed += C.isChanged();
    Total.Regressed += !C.regressions().empty();
    for (Metric Which : InstructionKinds) {
      *Total.Sum.Stock.Figures[Which] += *C.Stock.Figures[Which];
      *Total.Sum.Ours.Figures[Which] += *C.Ours.Figures[Which];
    }
  }
  auto All = make_second_range(ByTarget);
  return {All.begin(), All.end()};
}

} // namespace wavefold::report

#include "tools/report/Totals.h"

#include <set>

using namespace llvm;

namespace wavefold::report {

std::vector<Totals> totalsByTarget(ArrayRef<Comparison> Results) {
  MapVector<StringRef, Totals> ByTarget;
  for (const Comparison &C : Results) {
    Totals &Total = ByTarget[C.Target];
    Total.Sum.Target = C.Target;
    ++Total.Functions;
    Total.Changed += C.isChanged();
    Total.Regressed += C.isRegressed();
    for (Scope In : {&FunctionCode::Whole, &FunctionCode::InnerLoops})
      for (Metric Which : InstructionCounts) {
        *(Total.Sum.Stock.*In)[Which] += *(C.Stock.*In)[Which];
        *(Total.Sum.Ours.*In)[Which] += *(C.Ours.*In)[Which];
      }
  }
  auto All = make_second_range(ByTarget);
  return {All.begin(), All.end()};
}

std::vector<Refusal> commonestRefusals(ArrayRef<Comparison> Results) {
  constexpr size_t Few = 5;
  std::map<StringRef, std::set<std::pair<StringRef, StringRef>>> FunctionsByText;
  for (const Comparison &C : Results)
    for (const Remark &R : C.Remarks)
      if (!R.Rewritten)
        FunctionsByText[R.Text].emplace(C.File, C.Symbol);
  std::vector<Refusal> Refusals;
  Refusals.reserve(FunctionsByText.size());
  for (const auto &[Text, Functions] : FunctionsByText)
    Refusals.push_back({Text, Functions.size()});
  sort(Refusals, [](const Refusal &A, const Refusal &B) {
    return std::tie(B.Functions, A.Text) < std::tie(A.Functions, B.Text);
  });
  Refusals.resize(std::min(Refusals.size(), Few));
  return Refusals;
}

} // namespace wavefold::report

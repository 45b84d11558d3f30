#include "tools/report/Comparison.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace wavefold::report {

std::string Comparison::name() const { return demangle(Symbol); }

std::vector<StringRef> Comparison::regressions() const {
  auto Growth = [&](Metric Which) {
    std::optional<uint64_t> Before = Stock.Figures[Which], After = Ours.Figures[Which];
    return Before && After ? static_cast<int64_t>(*After - *Before) : 0;
  };
  std::vector<StringRef> Found;
  if (Growth(Occupancy) < 0)
    Found.emplace_back("lower occupancy");
  if (Growth(Scratch) > 0)
    Found.emplace_back("more scratch");
  if (Growth(Cost) > 0)
    Found.emplace_back("more instructions");
  return Found;
}

std::string Comparison::change(Metric Which, StringRef Arrow) const {
  auto Text = [&](const FunctionCode &Code) {
    return Code.Figures[Which] ? std::to_string(*Code.Figures[Which]) : "-";
  };
  return Text(Stock) == Text(Ours) ? Text(Stock) : Text(Stock) + Arrow.str() + Text(Ours);
}

} // namespace wavefold::report

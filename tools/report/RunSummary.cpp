#include "tools/report/RunSummary.h"

#include "tools/Percent.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using wavefold::executor::Counts;
using wavefold::run::Verdict;

namespace wavefold::report {

ArrayRef<ExecutedCount> executedCounts() {
  static constexpr ExecutedCount All[] = {
      {"vector", "vector", [](const Counts &C) { return C.Vector; }},
      {"scalar", "scalar", [](const Counts &C) { return C.Scalar; }},
      {"lds", "LDS", [](const Counts &C) { return C.Lds; }},
      {"memory", "memory", [](const Counts &C) { return C.Memory; }},
      {"cost", "cost", [](const Counts &C) { return C.cost(); }},
      {"barriers", "barriers", [](const Counts &C) { return C.Barriers; }},
      {"latency_cycles", "latency", [](const Counts &C) { return C.Estimate.Latency; }},
      {"issue_cycles", "issue", [](const Counts &C) { return C.Estimate.issue(); }}};
  return All;
}

static std::string executedChange(const ExecutedCount &Count, const Verdict &Run) {
  uint64_t Before = Count.Of(Run.Stock), After = Count.Of(Run.Ours);
  return Before == After
             ? utostr(Before)
             : utostr(Before) + " -> " + utostr(After) + " (" + percentChange(Before, After) + ")";
}

std::vector<std::string> describeRun(const Verdict &Run) {
  std::vector<std::string> Lines = {(Run.name() + ": " + Run.Reason).str()};
  if (Run.Kind == Verdict::Differs) {
    Lines.push_back("rules that fired: " + (Run.Rules.empty() ? "none" : join(Run.Rules, ", ")));
    Lines.push_back("to repeat it: " + Run.Repeat);
  } else if (Run.Kind == Verdict::Same) {
    Lines.push_back("reached " + utostr(Run.Reached) + " of " + utostr(Run.Rewritten) +
                    " rewritten instructions");
    Lines.push_back("executed " + join(map_range(executedCounts(),
                                                 [&](const ExecutedCount &Count) {
                                                   return Count.Heading.str() + " " +
                                                          executedChange(Count, Run);
                                                 }),
                                       ", "));
  }
  return Lines;
}

std::vector<std::vector<std::string>> runTotals(ArrayRef<Comparison> Results) {
  struct Total {
    std::array<unsigned, 3> Verdicts{};
    Verdict Sum;
  };
  MapVector<StringRef, Total> ByTarget;
  for (const Comparison &C : Results) {
    if (!C.NeedsRun)
      continue;
    auto &[Verdicts, Sum] = ByTarget[C.Target];
    ++Verdicts[C.Run->Kind];
    Sum.Rewritten += C.Run->Rewritten;
    Sum.Reached += C.Run->Reached;
    Sum.Stock += C.Run->Stock;
    Sum.Ours += C.Run->Ours;
  }
  std::vector<std::vector<std::string>> Rows = {
      {"target", "same", "differs", "not run", "rewritten code reached"}};
  for (const ExecutedCount &Count : executedCounts())
    Rows.back().push_back("executed " + Count.Heading.str());
  for (const auto &[Target, Each] : ByTarget) {
    std::vector<std::string> &Row = Rows.emplace_back(1, Target.str());
    for (unsigned Kernels : Each.Verdicts)
      Row.push_back(utostr(Kernels));
    Row.push_back(utostr(Each.Sum.Reached) + " of " + utostr(Each.Sum.Rewritten));
    for (const ExecutedCount &Count : executedCounts())
      Row.push_back(executedChange(Count, Each.Sum));
  }
  return Rows;
}

} // namespace wavefold::report

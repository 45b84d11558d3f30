#include "tools/report/Output.h"

#include "tools/report/Alignment.h"
#include "tools/report/Ranking.h"
#include "tools/report/RunSummary.h"
#include "tools/report/Totals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavefold::report {
namespace {

using Row = std::vector<std::string>;

constexpr StringLiteral InnerLoopsHeading = "inner loops";

class TextWriter {
public:
  TextWriter(const Report &Found, TextOptions Options, raw_ostream &Out)
      : Found(Found), Options(Options), Out(Out), Functions(groupByFunction(Found.Functions)),
        IsSummary(!Options.ShowAll && Functions.size() > DetailedFunctions) {}

  void write() {
    std::vector<Function> Shown = IsSummary ? changedMost(Functions) : Functions;
    for (const Function &F : Shown)
      writeFunction(F);
    if (IsSummary) {
      writeRefusals();
      writeRegressions();
    }
    writeMessages("shapes inferred from launches", Found.ShapeRemarks, /*InSummary=*/0);
    writeMessages("warnings", Found.Warnings, MaxWarnings);
    if (Functions.size() > 1)
      writeTotals();
    if (Found.HasRuns)
      writeRuns();
    if (IsSummary)
      Out << "Shown in detail: the " << Shown.size() << " of " << Functions.size()
          << " functions that changed most. Choose others with --kernel=NAME, or give --all.\n";
    Out << (Functions.empty() ? "No device code was generated.\n"
            : Found.HasRuns
                ? "Static and executed counts, stock -> with wavefold. They are not timings.\n"
                : "Static counts, stock -> with wavefold. They are not timings.\n");
    if (!Functions.empty())
      Out << "Latency and issue are estimates in cycles.\n";
    Out << Found.versions() << "\n";
  }

private:
  /// The longest lists in a summary.
  static constexpr size_t MaxRemarks = 6, MaxWarnings = 20;

  void writeAligned(ArrayRef<Row> Rows) {
    std::vector<size_t> Widths(Rows.front().size());
    for (const Row &Cells : Rows)
      for (auto [Width, Cell] : zip(Widths, Cells))
        Width = std::max(Width, Cell.size());
    for (const Row &Cells : Rows) {
      std::string Line;
      for (auto [Width, Cell] : zip(Widths, Cells))
        raw_string_ostream(Line) << "  " << right_justify(Cell, Width);
      Out << StringRef(Line).rtrim() << "\n";
    }
  }

  template <class Items>
  void writeList(const Items &List, size_t InSummary, const Twine &Prefix, StringRef Noun) {
    size_t Shown = IsSummary ? std::min(InSummary, List.size()) : List.size();
    for (const auto &Item : make_range(List.begin(), std::next(List.begin(), Shown)))
      Out << "  " << Prefix << Item.str() << "\n";
    if (Shown < List.size())
      Out << "  " << Prefix << Noun << " not shown: " << List.size() - Shown << "\n";
  }

  void writeFunction(const Function &F) {
    const Comparison &First = *F.front();
    Out << (First.Ours.IsKernel ? "kernel " : "function ") << First.title() << " in " << First.File
        << "\n";
    writeTable(F);
    for (const Comparison *C : F) {
      writeList(C->Remarks, MaxRemarks, C->Target + " ", "remarks");
      if (C->isRegressed())
        Out << "  " << C->Target << " regression: " << C->describeRegressions() << "\n";
      if (C->NeedsRun)
        Out << "  " << C->Target << " " << join(describeRun(*C->Run), "\n    ") << "\n";
    }
    if (Options.WithAssembly)
      for (const Comparison *C : F)
        writeAssembly(*C);
    Out << "\n";
  }

  void writeTable(const Function &F) {
    std::vector<Row> Rows = {{"target"}};
    for (const MetricInfo &Info : Metrics)
      Rows.back().push_back(Info.Heading.str());
    for (const Comparison *C : F) {
      Rows.push_back({C->Target});
      for (unsigned Which = 0; Which < MetricCount; ++Which)
        Rows.back().push_back(C->change(Metric(Which)));
      if (C->hasInnerLoops()) {
        Rows.push_back({InnerLoopsHeading.str()});
        for (Metric Which : InstructionCounts) {
          Rows.back().resize(1 + Which);
          Rows.back().push_back(C->change(Which, &FunctionCode::InnerLoops));
        }
      }
      if (C->isChanged()) {
        Rows.push_back({"change"});
        for (unsigned Which = 0; Which < MetricCount; ++Which)
          Rows.back().push_back(is_contained(Summable, Which) ? C->percent(Metric(Which)) : "");
      }
    }
    writeAligned(Rows);
  }

  void writeAssembly(const Comparison &C) {
    std::string Heading = "stock Clang, " + C.Target;
    size_t Width = Heading.size();
    for (const std::string &Line : C.Stock.Lines)
      Width = std::max(Width, Line.size());
    Out << "\n  " << left_justify(Heading, Width) << " |  with wavefold\n";
    for (auto [Before, After, Matches] : align(C.Stock.Lines, C.Ours.Lines)) {
      Out << (Matches || Before.empty() ? "  " : " -") << left_justify(Before, Width) << " |";
      if (!After.empty())
        Out << (Matches ? "  " : " +") << After;
      Out << "\n";
    }
  }

  void writeRefusals() {
    std::vector<Refusal> Refusals = commonestRefusals(Found.Functions);
    if (Refusals.empty())
      return;
    Out << "refused most often, with the number of functions\n";
    for (auto [Text, Count] : Refusals)
      Out << format_decimal(Count, 6) << "  " << Text << "\n";
    Out << "\n";
  }

  void writeRegressions() {
    auto Regressed = make_filter_range(Found.Functions, std::mem_fn(&Comparison::isRegressed));
    if (Regressed.empty())
      return;
    Out << "regressions\n";
    for (const Comparison &C : Regressed)
      Out << "  " << C.Target << " " << C.title() << " in " << C.File << ": "
          << C.describeRegressions() << "\n";
    Out << "\n";
  }

  void writeMessages(StringRef Heading, const std::set<Message> &Messages, size_t InSummary) {
    if (Messages.empty() || (IsSummary && !InSummary))
      return;
    Out << Heading << "\n";
    writeList(Messages, InSummary, "", Heading);
    Out << "\n";
  }

  void writeTotals() {
    if (std::vector<Row> Files = tableOfFiles(Found.Functions); Files.size() > 1) {
      Out << "files that changed\n";
      writeAligned(Files);
      Out << "\n";
    }
    std::vector<Row> Rows = {{"target", "functions", "changed", "regressed"}};
    for (Metric Which : Summable)
      Rows.back().push_back(Metrics[Which].Heading.str());
    for (const Totals &Total : totalsByTarget(Found.Functions)) {
      const Comparison &Sum = Total.Sum;
      auto AddRow = [&](Row Cells, ArrayRef<Metric> Shown, auto Cell) {
        Cells.resize(4);
        append_range(Cells, map_range(Shown, Cell));
        Rows.push_back(std::move(Cells));
      };
      AddRow({Sum.Target, utostr(Total.Functions), utostr(Total.Changed), utostr(Total.Regressed)},
             Summable, [&](Metric Which) { return Sum.change(Which); });
      if (Sum.hasInnerLoops())
        AddRow({InnerLoopsHeading.str()}, InstructionCounts,
               [&](Metric Which) { return Sum.change(Which, &FunctionCode::InnerLoops); });
      if (Total.Changed)
        AddRow({"change"}, Summable, [&](Metric Which) { return Sum.percent(Which); });
    }
    Out << "total\n";
    writeAligned(Rows);
    Out << "\n";
  }

  void writeRuns() {
    for (auto [Kind, Heading] :
         {std::pair(run::Verdict::NotRun, "changed kernels that were not run"),
          std::pair(run::Verdict::Differs, "kernels whose builds differ")}) {
      std::vector<Message> Listed;
      for (const Comparison &C : Found.Functions)
        if (IsSummary && C.NeedsRun && C.Run->Kind == Kind)
          Listed.push_back({"", 0, false,
                            C.Target + " " + C.title() + " in " + C.File + "\n    " +
                                join(describeRun(*C.Run), "\n    ")});
      if (Listed.empty())
        continue;
      Out << Heading << "\n";
      writeList(Listed, Kind == run::Verdict::Differs ? Listed.size() : MaxWarnings, "", "kernels");
      Out << "\n";
    }
    std::vector<Row> Rows = runTotals(Found.Functions);
    Out << (Rows.size() == 1 ? "No kernel changed, so none was run.\n"
                             : "runs of changed kernels\n");
    if (Rows.size() > 1)
      writeAligned(Rows);
    Out << "\n";
  }

  const Report &Found;
  TextOptions Options;
  raw_ostream &Out;
  std::vector<Function> Functions;
  bool IsSummary;
};

} // namespace

void writeText(const Report &Found, TextOptions Options, raw_ostream &Out) {
  TextWriter(Found, Options, Out).write();
}

} // namespace wavefold::report

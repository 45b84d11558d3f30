#include "tools/report/Output.h"

#include "tools/report/Totals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavefold::report {

using Row = std::vector<std::string>;

static void writeAligned(ArrayRef<Row> Rows, raw_ostream &Out) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip(Widths, Cells))
      Width = std::max(Width, Cell.size());
  for (const Row &Cells : Rows) {
    for (auto [Width, Cell] : zip(Widths, Cells))
      Out << "  " << right_justify(Cell, Width);
    Out << "\n";
  }
}

static void writeTable(ArrayRef<const Comparison *> Targets, raw_ostream &Out) {
  std::vector<Row> Rows = {{"target"}};
  for (const MetricInfo &Info : Metrics)
    Rows.back().push_back(Info.Heading.str());
  for (const Comparison *C : Targets) {
    Rows.push_back({C->Target});
    for (unsigned Which = 0; Which < MetricCount; ++Which)
      Rows.back().push_back(C->change(Metric(Which), " -> "));
  }
  writeAligned(Rows, Out);
}

static void writeTotals(ArrayRef<Comparison> Results, raw_ostream &Out) {
  std::vector<Row> Rows = {{"target", "functions", "changed", "regressed"}};
  for (Metric Which : InstructionKinds)
    Rows.back().push_back(Metrics[Which].Heading.str());
  for (const Totals &Total : totalsByTarget(Results)) {
    Rows.push_back({Total.Sum.Target, utostr(Total.Functions), utostr(Total.Changed),
                    utostr(Total.Regressed)});
    for (Metric Which : InstructionKinds)
      Rows.back().push_back(Total.Sum.change(Which, " -> "));
  }
  Out << "total\n";
  writeAligned(Rows, Out);
  Out << "\n";
}

static void writeRemarks(const Comparison &C, raw_ostream &Out) {
  for (const Remark &R : C.Remarks) {
    Out << "  " << C.Target << " " << R.File << ":" << R.Line
        << (R.Rewritten ? ": rewritten: " : ": refused: ") << R.Text;
    if (R.Count > 1)
      Out << " (" << R.Count << " times)";
    Out << "\n";
  }
  if (std::vector<StringRef> Worse = C.regressions(); !Worse.empty())
    Out << "  " << C.Target << " regression: " << join(Worse, ", ") << "\n";
}

static void writeAssembly(const Comparison &C, raw_ostream &Out) {
  std::string Heading = "stock Clang, " + C.Target;
  size_t Width = Heading.size();
  for (const std::string &Line : C.Stock.Lines)
    Width = std::max(Width, Line.size());
  Out << "\n  " << left_justify(Heading, Width) << " | with wavefold\n";
  for (auto [Before, After] : zip_longest(C.Stock.Lines, C.Ours.Lines))
    Out << "  " << left_justify(Before.value_or(""), Width) << " | " << After.value_or("") << "\n";
}

void writeText(ArrayRef<Comparison> Results, bool WithAssembly, raw_ostream &Out) {
  using Key = std::pair<StringRef, StringRef>;
  MapVector<Key, SmallVector<const Comparison *>> Functions;
  for (const Comparison &C : Results)
    Functions[{C.File, C.Symbol}].push_back(&C);
  for (const auto &Targets : make_second_range(Functions)) {
    const Comparison &First = *Targets.front();
    Out << (First.Ours.IsKernel ? "kernel " : "function ") << First.name() << " in " << First.File
        << "\n";
    writeTable(Targets, Out);
    for (const Comparison *C : Targets)
      writeRemarks(*C, Out);
    if (WithAssembly)
      for (const Comparison *C : Targets)
        writeAssembly(*C, Out);
    Out << "\n";
  }
  if (Functions.size() > 1)
    writeTotals(Results, Out);
  Out << (Results.empty() ? "No device code was generated.\n"
                          : "Static counts, stock -> with wavefold. They are not timings.\n");
}

} // namespace wavefold::report

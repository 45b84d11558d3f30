#include "tools/report/Output.h"

#include "tools/Percent.h"
#include "tools/report/Escaped.h"
#include "tools/report/HtmlTable.h"
#include "tools/report/RunSummary.h"
#include "tools/report/Totals.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace wavefold::report {
namespace {

constexpr char Style[] =
#include "page.css.inc"
    ;
constexpr char Script[] =
#include "page.js.inc"
    ;

constexpr char Head[] = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>wavefold report</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
)";

constexpr char Introduction[] = R"(<h1>wavefold report</h1>
<p>Static counts from the compiler's output: stock Clang &rarr; with wavefold. They are not timings.
Cost is vector + 2 &times; (LDS + memory) instructions. Latency and issue are estimates in cycles.</p>
)";

constexpr char Controls[] = R"(<h2>Functions</h2>
<p class=controls><input id=words type=search aria-label=Filter placeholder="Filter by name, file or GPU">
<select id=state aria-label=Show><option value="">all<option>changed<option>regressed</select>
<output id=count></output></p>
<p>Click a name for its remarks and assembly, a template for its instances, or a heading to sort by the change in that column.</p>
)";

void writeChart(const Totals &Total, raw_ostream &Out) {
  constexpr uint64_t WidestPercent = 60;
  Out << "<h2>Instructions for " << Escaped{Total.Sum.Target}
      << "</h2><p>Functions: " << Total.Functions << ", changed: " << Total.Changed
      << ", regressed: " << Total.Regressed << "</p><p>";
  interleaveComma(std::array{Cost, Latency, Issue}, Out, [&](Metric Which) {
    Out << Metrics[Which].Heading << " "
        << percentChange(*Total.Sum.Stock.Whole[Which], *Total.Sum.Ours.Whole[Which]);
  });
  Out << "</p><div class=chart><b></b><b>whole functions</b><b>innermost loops</b>\n";
  for (Metric Which : InstructionCounts) {
    Out << "<b>" << Metrics[Which].Heading << "</b>";
    for (Scope In : {&FunctionCode::Whole, &FunctionCode::InnerLoops}) {
      uint64_t Stock = *(Total.Sum.Stock.*In)[Which], Ours = *(Total.Sum.Ours.*In)[Which];
      auto Bar = [&](StringRef Build, uint64_t Count) {
        Out << "<p><span class='bar " << Build
            << "' style='width:" << WidestPercent * Count / std::max<uint64_t>({Stock, Ours, 1})
            << "%'></span>" << Count << " " << Build << "</p>";
      };
      Out << "<div>";
      Bar("stock", Stock);
      Bar("wavefold", Ours);
      Out << "</div>\n";
    }
  }
  Out << "</div>\n";
}

void writeFoldedList(StringRef Heading, ArrayRef<std::string> Items, raw_ostream &Out) {
  if (Items.empty())
    return;
  Out << "<details><summary>" << Heading << " (" << Items.size() << ")</summary><ul>\n";
  for (const std::string &Item : Items)
    Out << "<li>" << Escaped{Item} << "\n";
  Out << "</ul></details>\n";
}

void writeLists(const Report &Found, raw_ostream &Out) {
  auto Lines = [](const std::set<Message> &Messages) {
    return map_to_vector(Messages, std::mem_fn(&Message::str));
  };
  writeFoldedList("<b class=worse>Warnings</b>", Lines(Found.Warnings), Out);
  writeFoldedList(
      "Refused most often",
      map_to_vector(commonestRefusals(Found.Functions),
                    [](const Refusal &R) {
                      return (R.Text + " (functions: " + Twine(R.Functions) + ")").str();
                    }),
      Out);
  writeFoldedList("Shapes inferred from launches", Lines(Found.ShapeRemarks), Out);
}

void writePlainTable(StringRef Heading, StringRef Class, ArrayRef<std::vector<std::string>> Rows,
                     raw_ostream &Out) {
  Out << "<h2>" << Heading << "</h2><div class=wide><table class=" << Class << ">";
  for (auto [Index, Cells] : enumerate(Rows)) {
    Out << "\n<tr>";
    for (const std::string &Cell : Cells)
      Out << (Index == 0 ? "<th>" : "<td>") << Escaped{Cell};
  }
  Out << "</table></div>\n";
}

void writeRunTotals(const Report &Found, raw_ostream &Out) {
  writePlainTable("Runs of changed kernels", "runs", runTotals(Found.Functions), Out);
  for (const Comparison &C : Found.Functions)
    if (C.differs())
      Out << "<p class=worse>" << Escaped{C.Target + " " + C.title() + " in " + C.File} << "<pre>"
          << Escaped{join(describeRun(*C.Run), "\n")} << "</pre>\n";
}

} // namespace

void writeHtml(const Report &Found, bool ShowAll, raw_ostream &Out) {
  Out << Head << "<style>\n"
      << Style << "</style></head><body>\n"
      << Introduction << "<p>" << Escaped{Found.versions()} << "</p>\n";
  if (!Found.Failures.empty())
    Out << "<h2 class=worse>Missing from this report</h2>\n";
  for (const std::string &Failure : Found.Failures)
    Out << "<pre>" << Escaped{Failure} << "</pre>\n";
  if (Found.HasRuns)
    writeRunTotals(Found, Out);
  for (const Totals &Total : totalsByTarget(Found.Functions))
    writeChart(Total, Out);
  if (auto Files = tableOfFiles(Found.Functions); Files.size() > 1)
    writePlainTable("Files that changed", "files", Files, Out);
  writeLists(Found, Out);
  Out << Controls;
  writeFunctionTable(Found, ShowAll, Out);
  Out << "<script>\n" << Script << "</script></body></html>\n";
}

} // namespace wavefold::report

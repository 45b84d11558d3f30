#include "tools/report/Output.h"

#include "tools/report/Totals.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::report {
namespace {

constexpr char Head[] = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>wavefold report</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --stock: #8b949e; --ours: #1f78c8; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 1300px; padding: 0 1em; }
table { border-collapse: collapse; width: 100%; }
th, td { border-bottom: 1px solid var(--rule); padding: .3em .6em; text-align: right; white-space: nowrap; }
.name { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 14em; }
.better { color: #1a8f3c; font-weight: 600; } .worse { color: #d1342f; font-weight: 600; }
.chart { display: grid; grid-template-columns: max-content 1fr; gap: 0 1em; align-items: center; }
.chart > div { margin: .3em 0; } .chart p { margin: 0; font-size: 13px; white-space: nowrap; }
.bar { display: inline-block; height: .9em; margin-right: .5em; vertical-align: middle; }
.stock { background: var(--stock); } .ours { background: var(--ours); }
.wide { overflow-x: auto; } section { border-top: 1px solid var(--rule); margin-top: 1.5em; }
h3 { overflow-wrap: anywhere; } summary { cursor: pointer; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 1em; } .sides > div { min-width: 0; }
pre { font-size: 12px; overflow-x: auto; background: #8881; padding: .6em; margin: .2em 0; }
</style></head><body>
<h1>wavefold report</h1>
<p>Static counts from the compiler's output: stock Clang &rarr; with wavefold. They are not timings.</p>
)";

struct Escaped {
  StringRef Text;
};
raw_ostream &operator<<(raw_ostream &Out, Escaped E) {
  printHTMLEscaped(E.Text, Out);
  return Out;
}

void writeChart(const Totals &Total, raw_ostream &Out) {
  constexpr uint64_t WidestPercent = 80;
  Out << "<h2>Instructions for " << Escaped{Total.Sum.Target}
      << "</h2><p>Functions: " << Total.Functions << ", changed: " << Total.Changed
      << ", regressed: " << Total.Regressed << "</p><div class=chart>\n";
  for (Metric Which : InstructionKinds) {
    uint64_t Stock = *Total.Sum.Stock.Figures[Which], Ours = *Total.Sum.Ours.Figures[Which];
    auto Bar = [&](StringRef Class, uint64_t Count, StringRef Label) {
      Out << "<p><span class='bar " << Class
          << "' style='width:" << WidestPercent * Count / std::max<uint64_t>({Stock, Ours, 1})
          << "%'></span>" << Count << " " << Label << "</p>";
    };
    Out << "<b>" << Metrics[Which].Heading << "</b><div>";
    Bar("stock", Stock, "stock");
    Bar("ours", Ours, "wavefold");
    Out << "</div>\n";
  }
  Out << "</div>\n";
}

StringRef verdict(const Comparison &C, Metric Which) {
  std::optional<uint64_t> Before = C.Stock.Figures[Which], After = C.Ours.Figures[Which];
  if (!Before || !After || Before == After || Which == Fallback)
    return "same";
  return (After < Before) == (Which != Occupancy) ? "better" : "worse";
}

void writeTable(ArrayRef<Comparison> Results, raw_ostream &Out) {
  Out << "<h2>Functions</h2><div class=wide><table><tr><th class=name>function<th>target";
  for (const MetricInfo &Info : Metrics)
    Out << "<th>" << Info.Heading;
  for (auto [Index, C] : enumerate(Results)) {
    Out << "\n<tr><td class=name><a href='#f" << Index << "'>" << Escaped{C.name()} << "</a><td>"
        << Escaped{C.Target};
    for (unsigned Which = 0; Which < MetricCount; ++Which)
      Out << "<td class=" << verdict(C, Metric(Which)) << ">"
          << C.change(Metric(Which), " &rarr; ");
  }
  Out << "</table></div>\n";
}

void writeDetails(const Comparison &C, size_t Index, raw_ostream &Out) {
  Out << "<section id=f" << Index << "><h3>" << Escaped{C.name()} << "</h3><p>" << Escaped{C.Target}
      << ", " << Escaped{C.File} << " <span class=worse>" << join(C.regressions(), ", ")
      << "</span></p><ul>";
  for (const Remark &R : C.Remarks) {
    Out << "<li>" << Escaped{R.File} << ":" << R.Line << ": <b>"
        << (R.Rewritten ? "rewritten" : "refused") << "</b> " << Escaped{R.Text};
    if (R.Count > 1)
      Out << " (" << R.Count << " times)";
  }
  Out << "</ul><details"
      << (C.isChanged() ? " open><summary>Assembly" : "><summary>Assembly (unchanged)")
      << "</summary><div class=sides><div>stock Clang<pre>" << Escaped{join(C.Stock.Lines, "\n")}
      << "</pre></div><div>with wavefold<pre>" << Escaped{join(C.Ours.Lines, "\n")}
      << "</pre></div></div></details></section>\n";
}

} // namespace

void writeHtml(const Report &Found, raw_ostream &Out) {
  ArrayRef<Comparison> Results = Found.Functions;
  Out << Head;
  if (!Found.Failures.empty())
    Out << "<h2 class=worse>Missing from this report</h2>\n";
  for (const std::string &Failure : Found.Failures)
    Out << "<pre>" << Escaped{Failure} << "</pre>\n";
  for (const Totals &Total : totalsByTarget(Results))
    writeChart(Total, Out);
  writeTable(Results, Out);
  for (auto [Index, C] : enumerate(Results))
    writeDetails(C, Index, Out);
  Out << "</body></html>\n";
}

} // namespace wavefold::report

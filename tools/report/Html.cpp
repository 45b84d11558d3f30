#include "tools/report/Output.h"

#include "tools/report/Escaped.h"
#include "tools/report/HtmlAssembly.h"
#include "tools/report/RunSummary.h"
#include "tools/report/Totals.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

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
Cost is vector + 2 &times; (LDS + memory) instructions.</p>
)";

constexpr char Controls[] = R"(<h2>Functions</h2>
<p class=controls><input id=words type=search aria-label=Filter placeholder="Filter by name, file or GPU">
<select id=state aria-label=Show><option value="">all<option>changed<option>regressed</select>
<output id=count></output></p>
<p>Click a name for its remarks and assembly, or a heading to sort by the change in that column.</p>
)";

struct Column {
  Metric Which;
  Scope In = &FunctionCode::Whole;
};
constexpr Column Columns[] = {{Cost},      {Cost, &FunctionCode::InnerLoops},
                              {Vector},    {Scalar},
                              {Lds},       {Memory},
                              {Occupancy}, {Vgprs},
                              {Sgprs},     {Scratch},
                              {CodeBytes}, {Fallback}};

void writeChart(const Totals &Total, raw_ostream &Out) {
  constexpr uint64_t WidestPercent = 60;
  Out << "<h2>Instructions for " << Escaped{Total.Sum.Target}
      << "</h2><p>Functions: " << Total.Functions << ", changed: " << Total.Changed
      << ", regressed: " << Total.Regressed
      << "</p><div class=chart><b></b><b>whole functions</b><b>innermost loops</b>\n";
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

void writeRunTotals(const Report &Found, raw_ostream &Out) {
  Out << "<h2>Runs of changed kernels</h2><div class=wide><table class=runs>";
  for (auto [Index, Cells] : enumerate(runTotals(Found.Functions))) {
    Out << "\n<tr>";
    for (const std::string &Cell : Cells)
      Out << (Index == 0 ? "<th>" : "<td>") << Escaped{Cell};
  }
  Out << "</table></div>\n";
  for (const Comparison &C : Found.Functions)
    if (C.differs())
      Out << "<p class=worse>" << Escaped{C.Target + " " + C.title() + " in " + C.File} << "<pre>"
          << Escaped{join(describeRun(*C.Run), "\n")} << "</pre>\n";
}

/// Each function is a <tbody> with a row of figures and a hidden row of details.
class Table {
public:
  Table(const Report &Found, bool ShowAll, raw_ostream &Out) : Out(Out), HasRuns(Found.HasRuns) {
    std::vector<Function> Functions = groupByFunction(Found.Functions);
    sortByChange(Functions);
    Assembly = renderAssembly(Functions, ShowAll);
    for (bool Regressed : {true, false})
      for (const Function &F : Functions)
        copy_if(F, std::back_inserter(Rows),
                [&](const Comparison *C) { return C->isRegressed() == Regressed; });
  }

  void write() {
    Out << "<div class=wide><table id=functions><thead><tr><th><button>function</button>"
           "<th><button>target</button>";
    for (auto [Which, In] : Columns)
      Out << "<th><button>" << (In == &FunctionCode::InnerLoops ? "inner loop " : "")
          << Metrics[Which].Heading << "</button>";
    Out << (HasRuns ? "<th><button>executed cost</button><th><button>verdict</button>" : "")
        << "</thead>\n";
    for (const Comparison *C : Rows) {
      writeFigures(*C);
      writeDetails(*C);
    }
    Out << "</table></div>\n<ul id=remarks hidden>\n";
    for (const std::string &Text : make_first_range(RemarkNumbers))
      Out << "<li>" << Escaped{Text} << "\n";
    Out << "</ul>\n";
  }

private:
  void writeFigures(const Comparison &C) {
    Out << "<tbody class='" << (C.isChanged() ? "changed" : "")
        << (C.isRegressed() ? " regressed" : "") << "'><tr><th><button>" << Escaped{C.title()}
        << "</button> <small>" << Escaped{sys::path::filename(C.File)} << "</small><td>"
        << Escaped{C.Target};
    for (auto [Which, In] : Columns) {
      int64_t Growth = Which == Fallback ? 0 : C.growth(Which, In);
      if (Growth)
        Out << "<td class=" << ((Growth > 0) == (Which == Occupancy) ? "better>" : "worse>");
      else
        Out << "<td>";
      Out << C.change(Which, In, " → ");
    }
    if (!HasRuns)
      return;
    Out << "<td>";
    if (C.Run && C.Run->Launches != 0)
      Out << C.Run->Stock.cost() << " → " << C.Run->Ours.cost();
    Out << (C.differs() ? "<td class=worse>" : "<td>") << (C.NeedsRun ? C.Run->name() : "");
  }

  void writeDetails(const Comparison &C) {
    Out << "<tr hidden><td colspan=" << 2 + std::size(Columns) + 2 * HasRuns
        << "><div class=details><p>" << Escaped{C.File};
    if (C.isRegressed())
      Out << "<p class=worse>Regression: " << Escaped{C.describeRegressions()};
    if (C.NeedsRun)
      for (const std::string &Line : describeRun(*C.Run))
        Out << "<p>" << Escaped{Line};
    if (C.hasInnerLoops()) {
      Out << "<p>In innermost loops: ";
      interleaveComma(InstructionCounts, Out, [&](Metric Which) {
        Out << Metrics[Which].Heading << " " << C.change(Which, &FunctionCode::InnerLoops, " → ");
      });
    }
    // The instances of a template share most remarks, so the page holds each once.
    Out << "<ul data-remarks='[";
    interleave(
        C.Remarks, Out,
        [&](const Remark &R) {
          Out << RemarkNumbers.insert({R.str(), RemarkNumbers.size()}).first->second;
        },
        ",");
    Out << "]'></ul>";
    if (auto Found = Assembly.find(&C); Found != Assembly.end())
      Out << "<details><summary>Assembly</summary>" << Found->second << "</details>";
    else if (C.isChanged())
      Out << "<p>For the assembly, run again with --kernel or --all.";
    else
      Out << "<p>The code is the same in both builds.";
    Out << "</div></tbody>\n";
  }

  raw_ostream &Out;
  bool HasRuns;
  std::vector<const Comparison *> Rows;
  DenseMap<const Comparison *, std::string> Assembly;
  MapVector<std::string, size_t, std::map<std::string, unsigned>> RemarkNumbers;
};

} // namespace

void writeHtml(const Report &Found, bool ShowAll, raw_ostream &Out) {
  Out << Head << "<style>\n" << Style << "</style></head><body>\n" << Introduction;
  if (!Found.Failures.empty())
    Out << "<h2 class=worse>Missing from this report</h2>\n";
  for (const std::string &Failure : Found.Failures)
    Out << "<pre>" << Escaped{Failure} << "</pre>\n";
  if (Found.HasRuns)
    writeRunTotals(Found, Out);
  for (const Totals &Total : totalsByTarget(Found.Functions))
    writeChart(Total, Out);
  writeLists(Found, Out);
  Out << Controls;
  Table(Found, ShowAll, Out).write();
  Out << "<script>\n" << Script << "</script></body></html>\n";
}

} // namespace wavefold::report

#include "tools/report/HtmlTable.h"

#include "tools/report/Escaped.h"
#include "tools/report/HtmlAssembly.h"
#include "tools/report/RunSummary.h"
#include "tools/report/Totals.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavefold::report {
namespace {

struct Column {
  Metric Which;
  Scope In = &FunctionCode::Whole;
};
constexpr Column Columns[] = {{Cost},      {Cost, &FunctionCode::InnerLoops},
                              {Vector},    {Scalar},
                              {Lds},       {Memory},
                              {Occupancy}, {Vgprs},
                              {Sgprs},     {Scratch},
                              {CodeBytes}, {Fallback},
                              {Barriers},  {Latency},
                              {Issue}};

/// Each function is a <tbody> with a row of figures and a hidden row of details.
/// The instances of a template follow a <tbody> with their sums, which unfolds them.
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
    using Key = std::tuple<StringRef, StringRef, std::string>;
    MapVector<Key, SmallVector<const Comparison *>, std::map<Key, unsigned>> Templates;
    for (const Comparison *C : Rows) {
      std::string Name = C->templateName();
      Templates[{C->File, C->Target, Name.empty() ? C->Symbol : Name}].push_back(C);
    }
    for (const auto &Instances : make_second_range(Templates)) {
      if (Instances.size() > 1)
        writeTemplate(Instances);
      for (const Comparison *C : Instances) {
        writeFigures(*C, Instances.size() > 1);
        writeDetails(*C);
      }
    }
    Out << "</table></div>\n<ul id=remarks hidden>\n";
    for (const std::string &Text : make_first_range(RemarkNumbers))
      Out << "<li>" << Escaped{Text} << "\n";
    Out << "</ul>\n";
  }

private:
  void writeCells(const Comparison &C, bool IsSum) {
    for (auto [Which, In] : Columns) {
      int64_t Growth = Which == Fallback ? 0 : C.growth(Which, In);
      if (Growth)
        Out << "<td class=" << ((Growth > 0) == (Which == Occupancy) ? "better>" : "worse>");
      else
        Out << "<td>";
      if (!IsSum || is_contained(Summable, Which))
        Out << C.change(Which, In, " → ");
      if (Growth && is_contained({Cost, Latency, Issue}, Which))
        Out << " <small>" << C.percent(Which, In) << "</small>";
    }
  }

  void writeHeading(const Comparison &C, StringRef Kind, bool IsChanged, bool IsRegressed,
                    const Twine &Title) {
    Out << "<tbody class='" << Kind << (IsChanged ? "changed" : "")
        << (IsRegressed ? " regressed" : "") << "'><tr><th><button>" << Escaped{Title.str()}
        << "</button> <small>" << Escaped{sys::path::filename(C.File)} << "</small><td>"
        << Escaped{C.Target};
  }

  void writeTemplate(ArrayRef<const Comparison *> Instances) {
    Totals Total;
    for (const Comparison *C : Instances)
      Total.add(*C);
    writeHeading(*Instances.front(), "template ", Total.Changed, Total.Regressed,
                 Instances.front()->templateName() + ", " + Twine(Instances.size()) + " instances");
    writeCells(Total.Sum, /*IsSum=*/true);
    if (HasRuns)
      Out << (any_of(Instances, std::mem_fn(&Comparison::differs)) ? "<td><td class=worse>differs"
                                                                   : "<td><td>");
    Out << "</tbody>\n";
  }

  void writeFigures(const Comparison &C, bool IsInstance) {
    writeHeading(C, IsInstance ? "instance " : "", C.isChanged(), C.isRegressed(), C.title());
    writeCells(C, /*IsSum=*/false);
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

void writeFunctionTable(const Report &Found, bool ShowAll, raw_ostream &Out) {
  Table(Found, ShowAll, Out).write();
}

} // namespace wavefold::report

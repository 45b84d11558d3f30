#include "tools/report/Comparison.h"

#include "tools/Percent.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace wavefold::report {

/// A partial wave may pay for a test that a full one gains by.
constexpr double ToleranceInOneLaunch = 0.1;

std::string Remark::str() const {
  return File + ":" + utostr(Line) + (Rewritten ? ": rewritten: " : ": refused: ") + Text +
         (Count > 1 ? " (" + utostr(Count) + " times)" : "");
}

/// The symbol itself if it is not that of a C++ function.
static std::string partOfName(const std::string &Symbol,
                              char *(ItaniumPartialDemangler::*Part)(char *, size_t *) const) {
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()))
    return Symbol;
  std::unique_ptr<char, decltype(&free)> Text((Demangler.*Part)(nullptr, nullptr), free);
  return Text ? Text.get() : Symbol;
}

std::string Comparison::name() const { return demangle(Symbol); }

std::string Comparison::title() const {
  constexpr size_t LongName = 80;
  std::string Full = name();
  if (Full.size() <= LongName || Full == Symbol)
    return Full;
  return partOfName(Symbol, &ItaniumPartialDemangler::getFunctionName) + "(...)";
}

std::string Comparison::baseName() const {
  return partOfName(Symbol, &ItaniumPartialDemangler::getFunctionBaseName);
}

std::string Comparison::templateName() const {
  std::string Name = partOfName(Symbol, &ItaniumPartialDemangler::getFunctionName);
  size_t Arguments = Name.find('<');
  return Arguments == std::string::npos
             ? ""
             : Name.substr(0, Arguments) + "<...>" + (Name.back() == '>' ? "" : "::" + baseName());
}

bool Comparison::isNamed(StringRef Part) const {
  return StringRef(name()).contains(Part) || StringRef(title()).contains(Part) ||
         StringRef(Symbol).contains(Part);
}

bool Comparison::hasInnerLoops() const {
  return Stock.InnerLoops != zerosFor(InstructionCounts) || Ours.InnerLoops != Stock.InnerLoops;
}

int64_t Comparison::growth(Metric Which, Scope In) const {
  std::optional<uint64_t> Before = (Stock.*In)[Which], After = (Ours.*In)[Which];
  return Before && After ? static_cast<int64_t>(*After - *Before) : 0;
}

std::string Comparison::change(Metric Which, Scope In, StringRef Arrow) const {
  auto Text = [&](const FunctionCode &Code) {
    return (Code.*In)[Which] ? utostr(*(Code.*In)[Which]) : "-";
  };
  return Text(Stock) == Text(Ours) ? Text(Stock) : Text(Stock) + Arrow.str() + Text(Ours);
}

std::string Comparison::percent(Metric Which, Scope In) const {
  return growth(Which, In) ? percentChange(*(Stock.*In)[Which], *(Ours.*In)[Which]) : "";
}

std::vector<Regression> Comparison::regressions() const {
  std::vector<Regression> Found;
  if (growth(Occupancy) < 0)
    Found.push_back({"lower occupancy", change(Occupancy)});
  if (growth(Scratch) > 0)
    Found.push_back({"more scratch", change(Scratch)});
  auto Judge = [&](StringLiteral Name, uint64_t Before, uint64_t After, StringRef How) {
    if (assembly::isDearer(Before, After))
      Found.push_back({Name, (How + utostr(Before) + " -> " + utostr(After)).str()});
  };
  constexpr StringLiteral MoreLatency = "more latency cycles", MoreIssue = "more issue cycles";
  if (!Run || Run->Launches == 0) {
    Judge(MoreLatency, *Stock.Whole[Latency], *Ours.Whole[Latency], "");
    Judge(MoreIssue, *Stock.Whole[Issue], *Ours.Whole[Issue], "");
    return Found;
  }
  const auto &[Before, After] = Run->InFullWaves;
  Judge(MoreLatency, Before.Latency, After.Latency, "executed ");
  Judge(MoreIssue, Before.issue(), After.issue(), "executed ");
  if (Run->WorstRise > ToleranceInOneLaunch)
    Found.push_back({"a dearer launch", Run->WorstLaunch});
  return Found;
}

std::string Comparison::describeRegressions() const {
  std::vector<std::string> Parts;
  for (const auto &[Name, Detail] : regressions())
    Parts.push_back((Name + " (" + Detail + ")").str());
  return join(Parts, ", ");
}

} // namespace wavefold::report

#include "tools/report/Comparison.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace wavefold::report {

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

bool Comparison::isNamed(StringRef Part) const {
  return StringRef(name()).contains(Part) || StringRef(title()).contains(Part) ||
         StringRef(Symbol).contains(Part);
}

bool Comparison::hasInnerLoops() const {
  return Stock.InnerLoops != noInstructions() || Ours.InnerLoops != noInstructions();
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

std::vector<Regression> Comparison::regressions() const {
  std::vector<Regression> Found;
  if (growth(Occupancy) < 0)
    Found.push_back({Occupancy, "lower occupancy"});
  if (growth(Scratch) > 0)
    Found.push_back({Scratch, "more scratch"});
  if (growth(Cost) > 0)
    Found.push_back({Cost, "more instructions"});
  return Found;
}

std::string Comparison::describeRegressions() const {
  std::vector<std::string> Parts;
  for (auto [Which, Name] : regressions())
    Parts.push_back((Name + (Which == Cost ? " (cost " : " (") + change(Which) + ")").str());
  return join(Parts, ", ");
}

} // namespace wavefold::report

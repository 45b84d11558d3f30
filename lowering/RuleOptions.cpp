#include "lowering/RuleOptions.h"

#include "lowering/Rule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold {

Error badOption(const Twine &Problem) {
  return createStringError(Problem + "; -fplugin-arg-wavefold-help lists the options and rules");
}

Error RuleOptions::disable(StringRef Name) {
  const RuleInfo *Info = findRule(Name);
  if (!Info)
    return badOption("there is no rule '" + Name + "' to disable");
  if (Info->Kind == RuleKind::Essential)
    return badOption("'" + Name + "' cannot be disabled, as stock Clang has no lowering for it");
  DisabledRules.emplace(Name);
  return Error::success();
}

Error RuleOptions::take(StringRef Argument) {
  auto [Name, Value] = Argument.split('=');
  if (Argument == "checks-only") {
    ChecksOnly = true;
  } else if (Argument == "reorder-floats") {
    ReorderFloats = true;
  } else if (Name == "disable") {
    for (StringRef Each : split(Value, ','))
      if (Error Problem = disable(Each))
        return Problem;
  } else if (Name == infoOf(Rule::ShapeGuard).Name) {
    if (Value == "off")
      return disable(Name);
    if (Value != "on")
      return badOption("shape-guard takes 'on' or 'off', not '" + Value + "'");
    DisabledRules.erase(Name.str());
  } else if (Name == "shapes") {
    if (Value != "declared" && Value != "infer")
      return badOption("shapes takes 'declared' or 'infer', not '" + Value + "'");
    InferShapes = Value == "infer";
  } else {
    return badOption("unknown option '" + Argument + "'");
  }
  return Error::success();
}

std::vector<std::string> RuleOptions::attributes() const {
  std::vector<std::string> All;
  if (ChecksOnly || !DisabledRules.empty())
    All.push_back(
        (DisableAttribute + "=" + (ChecksOnly ? AllRules.str() : join(DisabledRules, ","))).str());
  if (ReorderFloats)
    All.push_back(ReorderFloatsAttribute.str());
  return All;
}

} // namespace wavefold

#include "lowering/Rule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace wavefold {

ArrayRef<RuleInfo> allRules() {
  static constexpr RuleInfo Rules[] = {
#define WAVEFOLD_RULE(Id, Name, Kind, Summary) {Rule::Id, Name, RuleKind::Kind, Summary},
#include "lowering/Rules.def"
  };
  return Rules;
}

const RuleInfo *findRule(StringRef Name) {
  const auto *Found = find_if(allRules(), [&](const RuleInfo &Info) { return Info.Name == Name; });
  return Found == allRules().end() ? nullptr : Found;
}

static StringRef disabledList(const Function &F) {
  return F.getFnAttribute(DisableAttribute).getValueAsString();
}

bool listsAsDisabled(const Function &F, StringRef Name) {
  return is_contained(split(disabledList(F), ','), Name);
}

void addToDisabled(Function &F, StringRef Name) {
  StringRef List = disabledList(F);
  F.addFnAttr(DisableAttribute, List.empty() ? Name.str() : (List + "," + Name).str());
}

constexpr StringLiteral GlobalISelAttribute = "wavefold-global-isel";

bool noteSelector(Function &F, bool IsGlobalISel) {
  if (IsGlobalISel == F.hasFnAttribute(GlobalISelAttribute))
    return false;
  if (IsGlobalISel)
    F.addFnAttr(GlobalISelAttribute);
  else
    F.removeFnAttr(GlobalISelAttribute);
  return true;
}

bool isEnabled(Rule Id, const Function &F) {
  const RuleInfo &Info = infoOf(Id);
  if (Info.Kind == RuleKind::Essential)
    return true;
  if (listsAsDisabled(F, AllRules))
    return false;
  // GlobalISel gives every lane the last value of a scalar that leaves a divergent loop, and in
  // LLVM 19 it misjudges inverse ballots and the range of mbcnt.
  if (is_contained({Rule::Shuffle, Rule::Reduce, Rule::Rank, Rule::LaneMask, Rule::MbcntBase,
                    Rule::UniformWave, Rule::BlockTree, Rule::WaveAtomic},
                   Id) &&
      F.hasFnAttribute(GlobalISelAttribute))
    return false;
  return !listsAsDisabled(F, Info.Name) &&
         (Info.Kind != RuleKind::Optional || !listsAsDisabled(F, OptionalRules));
}

} // namespace wavefold

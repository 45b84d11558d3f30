// The rules' names, and which of them are on. Options travel as function attributes, so that they
// reach whichever program generates the code: Clang, lld, opt or llc.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace wavefold {

enum class Rule {
#define WAVEFOLD_RULE(Id, Name, Kind, Summary) Id,
#include "lowering/Rules.def"
};

enum class RuleKind {
  Essential,  ///< The code would not compile without it.
  Correction, ///< Keeps a result right.
  Optional,   ///< Saves instructions.
};

struct RuleInfo {
  Rule Id;
  llvm::StringLiteral Name;
  RuleKind Kind;
  llvm::StringLiteral Summary;
};

llvm::ArrayRef<RuleInfo> allRules();
inline const RuleInfo &infoOf(Rule Id) { return allRules()[static_cast<unsigned>(Id)]; }
/// Null if no rule has this name.
const RuleInfo *findRule(llvm::StringRef Name);

/// The function attribute that lists disabled rules, separated by commas.
inline constexpr llvm::StringLiteral DisableAttribute = "wavefold-disable";
/// In that list: every rule that is not essential.
inline constexpr llvm::StringLiteral AllRules = "all";
/// In that list: every optional rule.
inline constexpr llvm::StringLiteral OptionalRules = "optional";

/// Lets float reductions and scans change their order.
inline constexpr llvm::StringLiteral ReorderFloatsAttribute = "wavefold-reorder-floats";

/// Marks a function whose code the linker will generate. The optional rules wait for the linker, because they
/// need the shields, and only a linker that has loaded the module runs those.
inline constexpr llvm::StringLiteral LinkTimeAttribute = "wavefold-link-time";

/// Whether \p Name, a rule or a group of rules, stands in the function's list.
bool listsAsDisabled(const llvm::Function &F, llvm::StringRef Name);
void addToDisabled(llvm::Function &F, llvm::StringRef Name);
/// Some rules are off under GlobalISel. Gives whether this changed \p F.
bool noteSelector(llvm::Function &F, bool IsGlobalISel);
bool isEnabled(Rule Id, const llvm::Function &F);

} // namespace wavefold

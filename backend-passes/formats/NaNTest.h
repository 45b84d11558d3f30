// One test for NaNs, and one branch, for several roundings.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

/// Splits roundings, which are in their order, into groups that one test can serve.
llvm::SmallVector<llvm::ArrayRef<llvm::Instruction *>>
groupsForOneTest(llvm::ArrayRef<llvm::Instruction *> All, RuleContext &Context);
unsigned valuesIn(llvm::ArrayRef<llvm::Instruction *> Group);

/// Moves \p I into the branch that uses it. LLVM would too, but cannot once a test stands there.
void sinkToUsers(llvm::Instruction &I, RuleContext &Context);

/// Moves all uses of a group to after its last member.
void postponeUses(llvm::ArrayRef<llvm::Instruction *> Choices, RuleContext &Context);
/// isnan(x) ? for a NaN : rounded, for each of a group --> rounded; if (any is a NaN) the selects.
void testTogether(llvm::ArrayRef<llvm::Instruction *> Choices);

} // namespace wavefold

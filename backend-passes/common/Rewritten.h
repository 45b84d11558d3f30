// Rewritten code is right only if the code generator runs wavefold's shields. So it carries inline
// assembly that does not assemble, and only a code generator that has the shields takes that out.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/SmallVector.h"

namespace wavefold {

void noteRewrite(llvm::Function &F, Rule By);
/// The optional rules that have changed \p F.
llvm::SmallVector<Rule, 8> rewritersOf(const llvm::Function &F);
/// For a function that has taken in the code of another.
void inheritRewrites(llvm::Function &F, const llvm::Function &From);
/// Whether an optional rule has changed \p F.
bool isRewritten(const llvm::Function &F);

/// These return whether they changed \p F.
bool demandShields(llvm::Function &F);
/// Reports an error if one of the rules that rewrote \p F may not run in this code generator.
bool withdrawDemand(llvm::Function &F);

} // namespace wavefold

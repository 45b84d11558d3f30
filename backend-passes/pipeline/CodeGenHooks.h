// Puts passes into the code generator of an unmodified LLVM.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace wavefold {

/// Affects every code generator that the process creates afterwards. Only the first call counts,
/// whichever of wavefold's modules makes it.
void installCodeGenHooks();

/// Visits each of LLVM's passes that a pass of a rule follows.
void forEachAnchor(llvm::function_ref<void(Rule, llvm::StringRef Anchor)> Visit);
bool hasCodeGenPass(llvm::StringRef Name);

} // namespace wavefold

// The test of a launch against a shape, which shape-guard and shape-guess share.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

/// Makes the kernel start with a test of its launch, and go to \p Otherwise unless that has the
/// context's shape. \p Otherwise must lead to exits of its own.
void forkOnShape(RuleContext &Context, llvm::BasicBlock &Otherwise);

} // namespace wavefold

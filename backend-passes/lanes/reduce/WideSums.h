// HIP shuffles a 64-bit value as two words, and LLVM then simplifies each on its own. That hides the
// first and the last step of a sum.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

/// Gives those steps the form of the others.
void rejoinWideSums(RuleContext &Context);

} // namespace wavefold

// -Rpass=wavefold and -Rpass-missed=wavefold.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class DebugLoc;
} // namespace llvm

namespace wavefold {

/// Says that a rule rewrote the code at \p Where in \p F.
void remarkRewritten(Rule Id, const llvm::Function &F, const llvm::DebugLoc &Where,
                     const llvm::Twine &What);
/// Says why a rule left the code at \p Where in \p F alone.
void remarkMissed(Rule Id, const llvm::Function &F, const llvm::DebugLoc &Where,
                  const llvm::Twine &Why);

} // namespace wavefold

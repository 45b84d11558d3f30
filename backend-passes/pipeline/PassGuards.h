// The shields that act around single passes of LLVM's optimiser, where it has no extension point.
#pragma once

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace wavefold {

void guardPasses(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace wavefold

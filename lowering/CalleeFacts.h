// Passes what is known about kernels on to the functions that they call.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace wavefold {

/// Gives each function whose callers are all visible the shape that they have in common, and turns
/// optional rules off in whatever a [[wavefold::off]] kernel calls.
bool propagateToCallees(llvm::Module &M);

} // namespace wavefold

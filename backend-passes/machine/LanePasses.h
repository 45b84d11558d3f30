// The machine passes that keep LLVM from breaking lane moves and lane masks.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

/// Runs straight after instruction selection.
llvm::Pass *createLaneShieldPass();
/// Runs just before LLVM's DPP combiner.
llvm::Pass *createDppFoldPass();

} // namespace wavefold

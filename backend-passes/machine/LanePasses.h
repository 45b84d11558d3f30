// The machine passes that keep LLVM from breaking lane moves and lane masks.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

/// Runs straight after instruction selection.
llvm::Pass *createLaneShieldPass();
/// Runs after register allocation, when no pass creates another constant.
llvm::Pass *createMaskLiteralPass();
/// Runs just before LLVM's DPP combiner.
llvm::Pass *createDppFoldPass();

} // namespace wavefold

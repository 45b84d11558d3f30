// The passes on machine code. CodeGenHooks.cpp puts each in its place.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

/// Runs straight after instruction selection.
llvm::Pass *createLaneShieldPass();
/// Runs just before LLVM's DPP combiner.
llvm::Pass *createDppFoldPass();
/// Runs before LLVM's SDWA peephole.
llvm::Pass *createSdwaShieldPass();
/// Runs after the peephole, which takes an operand that already has a select for a whole register.
llvm::Pass *createSdwaPass();
/// Runs between the DPP combiner and register allocation.
llvm::Pass *createFoldedMovePass();
/// Runs after register allocation, when no pass creates another constant.
llvm::Pass *createMaskLiteralPass();

} // namespace wavefold

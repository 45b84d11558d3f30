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
/// Runs after the last folds, before control flow is lowered and registers are allocated.
llvm::Pass *createLateLaneShieldPass();
/// Runs at the same point, when no pass moves a load to another block.
llvm::Pass *createScalarLoadGuardPass();
/// Runs after register allocation, when no pass creates another constant.
llvm::Pass *createMaskLiteralPass();

} // namespace wavefold

// The machine passes around LLVM's SDWA peephole. docs/rules-bits.md describes them.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

/// Runs before the peephole.
llvm::Pass *createSdwaShieldPass();
/// Runs after it, since it takes an operand that already has a select for a whole register.
llvm::Pass *createSdwaPass();

} // namespace wavefold

// The warnings for code in which wavefold can do nothing.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace wavefold {

/// For code whose GPU is not named, or is none that the rules know. It changes nothing.
bool warnOfUnknownGpu(llvm::Module &M);

/// Adds a function of its own, which makes any code generator warn that the rules have not run.
/// It does so only if some rule waits for the linker.
bool plantLinkWarning(llvm::Module &M);
bool removeLinkWarning(llvm::Module &M);

} // namespace wavefold

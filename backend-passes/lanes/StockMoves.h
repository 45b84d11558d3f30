// From version 23, LLVM turns some shuffles into moves by itself, one at a time. The rules would then
// see no reduction there.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace wavefold {

/// Before any optimisation. The moves that the source has are left as they are.
bool markOwnMoves(llvm::Module &M);

} // namespace wavefold

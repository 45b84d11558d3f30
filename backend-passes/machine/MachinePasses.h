// The optimisations on machine code. PassOrder.def puts each in its place.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

llvm::Pass *createQuietMovePass();
llvm::Pass *createSdwaPass();

} // namespace wavefold

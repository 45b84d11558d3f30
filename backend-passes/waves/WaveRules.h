// The rules that rest on the block shape. Each is described in its own file.
#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

class RuleContext;

void foldBlockSize(RuleContext &Context);
void foldBlockSizeInKernel(RuleContext &Context);
void foldBlockStrides(RuleContext &Context);
void restoreIdSums(RuleContext &Context);
void scalarizeUniformValues(RuleContext &Context);

llvm::Pass *createSeparateExitsPass();

} // namespace wavefold

#include "backend-passes/common/ColdSide.h"

#include "isa/AssemblyTags.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace wavefold {

void markColdSide(IRBuilderBase &Builder) {
  CallInst *Tag = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false), FallbackTag, "",
                     /*hasSideEffects=*/true));
  // It stays only because it is not known to return.
  Tag->setDoesNotAccessMemory();
  Tag->setDoesNotThrow();
  Tag->setConvergent();
}

void enterColdSide(IRBuilderBase &Builder, Value *IsRare) {
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsRare, Builder.GetInsertPoint(), /*Unreachable=*/false,
                                MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  markColdSide(Builder);
}

} // namespace wavefold

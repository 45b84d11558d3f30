// Hides a value from LLVM's optimisers.
#pragma once

#include "isa/AssemblyTags.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace wavefold {

inline bool isOwnAssembly(const llvm::Value *V) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(V);
  return Call && Call->isInlineAsm() &&
         llvm::StringRef(llvm::cast<llvm::InlineAsm>(Call->getCalledOperand())->getAsmString())
             .starts_with(AssemblyTag);
}

/// As a pure function. Otherwise it might write memory, and no later load could use the scalar unit.
inline llvm::CallInst *callAssembly(llvm::IRBuilderBase &Builder, llvm::InlineAsm *Assembly,
                                    llvm::ArrayRef<llvm::Value *> Operands) {
  llvm::CallInst *Call = Builder.CreateCall(Assembly, Operands);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(llvm::Attribute::WillReturn);
  return Call;
}

/// Empty inline assembly, whose result LLVM must treat as unknown and, in a VGPR, as divergent.
inline llvm::CallInst *opaqueCopy(llvm::Value *V, llvm::Instruction *Before, bool InSGPR = false,
                                  llvm::StringRef Tag = AssemblyTag) {
  auto *Type = llvm::FunctionType::get(V->getType(), V->getType(), /*isVarArg=*/false);
  llvm::IRBuilder<> Builder(Before);
  return callAssembly(
      Builder, llvm::InlineAsm::get(Type, Tag, InSGPR ? "=s,0" : "=v,0", /*hasSideEffects=*/false),
      V);
}

/// The same for a number or a vector of any size. Assembly takes only whole registers everywhere.
inline llvm::Value *opaqueCopyOfBits(llvm::Value *V, llvm::Instruction *Before) {
  llvm::IRBuilder<> Builder(Before);
  unsigned Width = Before->getDataLayout().getTypeSizeInBits(V->getType());
  unsigned Count = llvm::divideCeil(Width, 32);
  llvm::Type *Exact = Builder.getIntNTy(Width), *Padded = Builder.getIntNTy(Count * 32);
  llvm::Value *All = Builder.CreateZExt(Builder.CreateBitOrPointerCast(V, Exact), Padded);
  if (Count == 1) {
    All = opaqueCopy(All, Before);
  } else {
    All = Builder.CreateBitCast(All, llvm::FixedVectorType::get(Builder.getInt32Ty(), Count));
    for (unsigned Index = 0; Index < Count; ++Index)
      All = Builder.CreateInsertElement(
          All, opaqueCopy(Builder.CreateExtractElement(All, Index), Before), Index);
  }
  return Builder.CreateBitOrPointerCast(
      Builder.CreateTrunc(Builder.CreateBitCast(All, Padded), Exact), V->getType());
}

} // namespace wavefold

// Hides a value from LLVM's optimisers.
#pragma once

#include "lowering/AssemblyTags.h"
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

} // namespace wavefold

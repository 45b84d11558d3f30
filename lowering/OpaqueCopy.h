// Hides a value from LLVM's optimisers.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace wavefold {

/// All of wavefold's inline assembly is this comment, which tells it from the user's.
inline constexpr llvm::StringLiteral AssemblyTag = "; wavefold";

inline bool isOwnAssembly(const llvm::Value *V) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(V);
  return Call && Call->isInlineAsm() &&
         llvm::StringRef(llvm::cast<llvm::InlineAsm>(Call->getCalledOperand())->getAsmString())
             .starts_with(AssemblyTag);
}

/// Empty inline assembly, whose result LLVM must treat as unknown and, in a VGPR, as divergent.
inline llvm::CallInst *opaqueCopy(llvm::Value *V, llvm::Instruction *Before, bool InSGPR = false) {
  auto *Type = llvm::FunctionType::get(V->getType(), V->getType(), /*isVarArg=*/false);
  llvm::CallInst *Call = llvm::IRBuilder<>(Before).CreateCall(
      llvm::InlineAsm::get(Type, AssemblyTag, InSGPR ? "=s,0" : "=v,0", /*hasSideEffects=*/false),
      V);
  // Otherwise it might write memory, and no later load could use the scalar unit.
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(llvm::Attribute::WillReturn);
  return Call;
}

} // namespace wavefold

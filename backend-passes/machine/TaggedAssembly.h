// wavefold's own inline assembly in machine code.
#pragma once

#include "lowering/OpaqueCopy.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace wavefold {

/// Empty for all but inline assembly.
inline llvm::StringRef assemblyText(const llvm::MachineInstr &MI) {
  return MI.isInlineAsm() ? MI.getOperand(llvm::InlineAsm::MIOp_AsmString).getSymbolName() : "";
}

/// Inserts a comment, which no pass moves or removes.
inline void insertTag(llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::iterator Before,
                      llvm::StringLiteral Tag) {
  BuildMI(Block, Before, llvm::DebugLoc(),
          Block.getParent()->getSubtarget().getInstrInfo()->get(llvm::TargetOpcode::INLINEASM))
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a literal ends with a null.
      .addExternalSymbol(Tag.data())
      .addImm(llvm::InlineAsm::Extra_HasSideEffects);
}

} // namespace wavefold

// Hides an operand from those of LLVM's machine passes that do not look through a copy.
#pragma once

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace wavefold {

/// Later passes remove the copy again.
inline void copyBefore(llvm::MachineOperand &Use) {
  llvm::MachineInstr &User = *Use.getParent();
  llvm::MachineFunction &MF = *User.getMF();
  llvm::Register Copy = MF.getRegInfo().cloneVirtualRegister(Use.getReg());
  BuildMI(*User.getParent(), User, User.getDebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(llvm::TargetOpcode::COPY), Copy)
      .addReg(Use.getReg());
  MF.getRegInfo().clearKillFlags(Use.getReg());
  Use.setReg(Copy);
}

} // namespace wavefold

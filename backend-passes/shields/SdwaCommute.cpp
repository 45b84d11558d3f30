// The part of sdwa-shield for commuting. To match two SDWA instructions, LLVM swaps the sources of
// one but not their selects. While it may do that, each also names its first source as an implicit
// operand, so that the swapped one matches no other.
#include "backend-passes/Faults.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Null for all but a commutable SDWA instruction.
const MachineOperand *firstSource(const MachineInstr &MI) {
  if (!is(MI, Opcode::SubWord) || !MI.isCommutable())
    return nullptr;
  auto Sources = make_filter_range(MI.explicit_uses(), [](auto &Use) { return Use.isReg(); });
  return Sources.begin() == Sources.end() ? nullptr : &*Sources.begin();
}

template <bool Marks> bool markOrUnmark(MachineFunction &MF, const Target &GPU) {
  if (!hasFault(Fault::SdwaCommuted) || !GPU.hasSDWA())
    return false;
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block) {
      const MachineOperand *Source = firstSource(MI);
      if (!Source)
        continue;
      // One that keeps part of a register must end in that register.
      const MachineOperand &Last = MI.getOperand(MI.getNumOperands() - 1);
      if (Last.isReg() && Last.isTied())
        continue;
      if (Marks && Source->getReg().isVirtual()) {
        MachineOperand Mark = MachineOperand::CreateReg(Source->getReg(), /*isDef=*/false,
                                                        /*isImp=*/true);
        Mark.setSubReg(Source->getSubReg());
        MI.addOperand(Mark);
        Changed = true;
      } else if (!Marks && Last.isReg() && Last.isImplicit() && Last.getReg().isVirtual()) {
        MI.removeOperand(MI.getNumOperands() - 1);
        Changed = true;
      }
    }
  return Changed;
}

} // namespace

Pass *createSdwaMarkPass() { return new MachineRule<Rule::SdwaShield, markOrUnmark<true>>(); }
Pass *createSdwaUnmarkPass() { return new MachineRule<Rule::SdwaShield, markOrUnmark<false>>(); }

} // namespace wavefold

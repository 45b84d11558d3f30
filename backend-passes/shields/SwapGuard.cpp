// The part of lane-shield for v_swap_b32. LLVM turns `t = x; x = y; y = t` into a swap, and overlooks
// what a call or inline assembly between those moves writes. It does stop at a read of x.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/machine/TaggedAssembly.h"
#include "backend-passes/shields/Shields.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavefold {
namespace {

bool guardSwaps(MachineFunction &MF, const Target &) {
  const TargetRegisterInfo *Registers = MF.getSubtarget().getRegisterInfo();
  const TargetRegisterClass *Vectors = registerClassNamed("VGPR_32", MF);
  unsigned Move = Toolchain::get().numberOf(Opcode::VectorMove);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF) {
    // The t and x of each move that may start a swap.
    SmallSetVector<std::pair<Register, Register>, 8> Starts;
    for (MachineInstr &MI : Block) {
      if (MI.getOpcode() == Move && MI.getOperand(1).isReg() &&
          Vectors->contains(MI.getOperand(1).getReg()))
        Starts.insert({MI.getOperand(0).getReg(), MI.getOperand(1).getReg()});
      // Our own assembly changes no register.
      if (!MI.isCall() && (!MI.isInlineAsm() || assemblyText(MI).starts_with(AssemblyTag)))
        continue;
      Changed |= Starts.remove_if([&](std::pair<Register, Register> Start) {
        if (!MI.isCall() && !MI.modifiesRegister(Start.first, Registers))
          return false;
        MachineInstrBuilder(MF, MI).addReg(Start.second, RegState::Implicit | RegState::Undef);
        return true;
      });
    }
  }
  return Changed;
}

} // namespace

Pass *createSwapGuardPass() { return new MachineRule<Rule::LaneShield, guardSwaps>(); }

} // namespace wavefold

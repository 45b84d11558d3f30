// The shield for v_swap_b32. LLVM turns `t = x; x = y; y = t` into a swap, and overlooks
// what a call or inline assembly between those moves writes. It does stop at a read of x.
#include "backend-passes/machine/MachineContext.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavefold {

void guardSwaps(MachineContext &Context) {
  const TargetRegisterClass *Vectors = Context.registerClass("VGPR_32");
  for (MachineBasicBlock &Block : Context.MF) {
    // The t and x of each move that may start a swap.
    SmallSetVector<std::pair<Register, Register>, 8> Starts;
    for (MachineInstr &MI : Block) {
      if (is(MI, Opcode::VectorMove) && MI.getOperand(1).isReg() &&
          Vectors->contains(MI.getOperand(1).getReg()))
        Starts.insert({MI.getOperand(0).getReg(), MI.getOperand(1).getReg()});
      // Our own assembly changes no register.
      if (!MI.isCall() && (!MI.isInlineAsm() || assemblyText(MI).starts_with(AssemblyTag)))
        continue;
      Starts.remove_if([&](std::pair<Register, Register> Start) {
        if (!MI.isCall() && !MI.modifiesRegister(Start.first, &Context.RegisterInfo))
          return false;
        MachineInstrBuilder(Context.MF, MI)
            .addReg(Start.second, RegState::Implicit | RegState::Undef);
        Context.mended(MI);
        return true;
      });
    }
  }
}

} // namespace wavefold

// Shields for instructions whose result depends on which lanes are active, though LLVM thinks not.
#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {

/// Keeps \p MI under its own exec mask. LLVM ignores a vector instruction's read of exec when it
/// moves or repeats one, but not a read of exec_lo.
static bool pin(MachineInstr &MI, const MachineContext &Context) {
  if (!MI.getDesc().hasImplicitUseOfPhysReg(Context.Exec))
    return false;
  MI.addOperand(MachineOperand::CreateReg(Context.ExecLow, /*isDef=*/false, /*isImp=*/true));
  return true;
}

/// LLVM moves DPP8 and permlane across divergent branches.
void pinLaneMoves(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    return !MI.isConvergent() && isAnyOf(MI, {Opcode::Permlane, Opcode::Dpp, Opcode::Dpp8}) &&
           pin(MI, Context);
  });
}

/// Rather than keep a result in a register, LLVM may repeat the instruction at a use.
void pinRepeatableMoves(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    return MI.getDesc().isRematerializable() && isAnyOf(MI, {Opcode::Dpp, Opcode::Dpp8}) &&
           pin(MI, Context);
  });
}

/// The same changes an mbcnt whose mask turns out to be exec.
void pinRepeatableCounts(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    return MI.getDesc().isRematerializable() && is(MI, Opcode::CountBelow) &&
           MI.getOperand(1).isReg() && pin(MI, Context);
  });
}

} // namespace wavefold

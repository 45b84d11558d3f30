// The shield for scalar loads. They ignore exec, and LLVM drops the branch that skips a
// short block when no lane is active. A scalar load there could then run, and fault,
// although no lane asked for it.
#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {

/// A use in the same block needs a wait, for which LLVM keeps the branch.
static bool mayLoadWithoutLanes(const MachineInstr &MI) {
  if (!MI.mayLoad() || !is(MI, Opcode::ScalarLoad) || MI.isDereferenceableInvariantLoad())
    return false;
  return none_of(MI.getMF()->getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()),
                 [&](const MachineInstr &User) {
                   return User.getParent() == MI.getParent() && !User.isTransient();
                 });
}

void keepSkipBranches(MachineContext &Context) {
  auto MayTurnLanesOff = [](const MachineBasicBlock *Block) {
    return any_of(Block->terminators(),
                  [](const MachineInstr &MI) { return isAnyOf(MI, {Opcode::If, Opcode::Else}); });
  };
  for (MachineBasicBlock &Block : Context.MF)
    if (auto Load = find_if(Block, mayLoadWithoutLanes);
        Load != Block.end() && any_of(Block.predecessors(), MayTurnLanesOff)) {
      // LLVM never runs inline assembly without an active lane.
      Context.insertTag(Block, Block.getFirstTerminator());
      Context.mended(*Load);
    }
}

} // namespace wavefold

// The shield for scalar loads. They ignore exec, and LLVM drops the branch that skips a
// short block when no lane is active. A scalar load there could then run, and fault,
// although no lane asked for it.
#include "backend-passes/machine/MachineContext.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"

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

/// LLVM keeps a branch that skips a loop.
static bool leadsIntoLoop(const MachineBasicBlock &Block, const MachineCycleInfo &Loops) {
  const MachineBasicBlock *Next = Block.getSingleSuccessor();
  return Next && Loops.getCycleDepth(Next) > Loops.getCycleDepth(&Block) &&
         none_of(Block.predecessors(), [&](auto *Before) { return Before->isSuccessor(Next); });
}

void keepSkipBranches(MachineContext &Context) {
  auto MayTurnLanesOff = [](const MachineBasicBlock *Block) {
    return any_of(Block->terminators(),
                  [](const MachineInstr &MI) { return isAnyOf(MI, {Opcode::If, Opcode::Else}); });
  };
  SmallVector<MachineInstr *> Loads;
  for (MachineBasicBlock &Block : Context.MF)
    if (auto Load = find_if(Block, mayLoadWithoutLanes);
        Load != Block.end() && any_of(Block.predecessors(), MayTurnLanesOff))
      Loads.push_back(&*Load);
  if (Loads.empty())
    return;
  MachineCycleInfo Loops;
  Loops.compute(Context.MF);
  for (MachineInstr *Load : Loads)
    if (MachineBasicBlock &Block = *Load->getParent(); !leadsIntoLoop(Block, Loops)) {
      // LLVM never runs inline assembly without an active lane.
      Context.insertTag(Block, Block.getFirstTerminator());
      Context.mended(*Load);
    }
}

} // namespace wavefold

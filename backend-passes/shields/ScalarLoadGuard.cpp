// The part of lane-shield for scalar loads. They ignore exec, and LLVM drops the branch that skips a
// short block when no lane is active. A scalar load there could then run, and fault,
// although no lane asked for it.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/machine/TaggedAssembly.h"
#include "backend-passes/shields/Shields.h"

using namespace llvm;

namespace wavefold {
namespace {

/// A use in the same block needs a wait, for which LLVM keeps the branch.
bool mayLoadWithoutLanes(const MachineInstr &MI) {
  if (!MI.mayLoad() || !is(MI, Opcode::ScalarLoad) || MI.isDereferenceableInvariantLoad())
    return false;
  return none_of(MI.getMF()->getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()),
                 [&](const MachineInstr &User) {
                   return User.getParent() == MI.getParent() && !User.isTransient();
                 });
}

bool keepSkipBranches(MachineFunction &MF, const Target &) {
  auto MayTurnLanesOff = [](const MachineBasicBlock *Block) {
    return any_of(Block->terminators(),
                  [](const MachineInstr &MI) { return isAnyOf(MI, {Opcode::If, Opcode::Else}); });
  };
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    if (any_of(Block.predecessors(), MayTurnLanesOff) && any_of(Block, mayLoadWithoutLanes)) {
      // LLVM never runs inline assembly without an active lane.
      insertTag(Block, Block.getFirstTerminator(), AssemblyTag);
      Changed = true;
    }
  return Changed;
}

} // namespace

Pass *createScalarLoadGuardPass() { return new MachineRule<Rule::LaneShield, keepSkipBranches>(); }

} // namespace wavefold

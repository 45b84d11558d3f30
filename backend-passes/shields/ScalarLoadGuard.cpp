// The part of lane-shield for scalar loads. They ignore exec, and LLVM drops the branch that skips a
// short block when no lane is active. A load that a rule made scalar could then run, and fault,
// although no lane asked for it.
#include "backend-passes/machine/MachinePasses.h"
#include "backend-passes/machine/MachineRule.h"
#include "lowering/BlockShape.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace wavefold {
namespace {

/// A use in the same block needs a wait, for which LLVM keeps the branch.
bool mayRunUnasked(const MachineInstr &MI, const TargetInstrInfo &Info) {
  if (!MI.mayLoad() || !Info.getName(MI.getOpcode()).starts_with("S_LOAD") ||
      MI.isDereferenceableInvariantLoad())
    return false;
  return none_of(MI.getMF()->getRegInfo().use_nodbg_instructions(MI.getOperand(0).getReg()),
                 [&](const MachineInstr &User) {
                   return User.getParent() == MI.getParent() && !User.isTransient();
                 });
}

bool mayHaveNewScalarLoads(const MachineFunction &MF, const TargetInstrInfo &Info) {
  auto ReadsLane = [&](const MachineInstr &MI) {
    return MI.isConvergent() && Info.getName(MI.getOpcode()) == "V_READLANE_B32";
  };
  return BlockShape::of(MF.getFunction()).saysAnything() ||
         any_of(MF, [&](const MachineBasicBlock &Block) { return any_of(Block, ReadsLane); });
}

bool keepSkipBranches(MachineFunction &MF, const Target &) {
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  if (!mayHaveNewScalarLoads(MF, Info))
    return false;
  bool Changed = false;
  for (MachineBasicBlock &Block : drop_begin(MF))
    if (any_of(Block, [&](const MachineInstr &MI) { return mayRunUnasked(MI, Info); })) {
      // LLVM never runs inline assembly without an active lane.
      BuildMI(Block, Block.getFirstTerminator(), DebugLoc(), Info.get(TargetOpcode::INLINEASM))
          .addExternalSymbol("")
          .addImm(InlineAsm::Extra_HasSideEffects);
      Changed = true;
    }
  return Changed;
}

} // namespace

Pass *createScalarLoadGuardPass() { return new MachineRule<Rule::LaneShield, keepSkipBranches>(); }

} // namespace wavefold

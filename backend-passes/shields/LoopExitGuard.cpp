// The part of lane-shield for scalars that leave a loop. If lanes leave at different turns, each
// needs the value of its own last turn, in a VGPR. LLVM may fold that copy away.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

class LoopExitGuard {
public:
  LoopExitGuard(MachineFunction &MF, ArrayRef<const MachineBasicBlock *> Exits)
      : Registers(MF.getRegInfo()), Classes(*MF.getSubtarget().getRegisterInfo()),
        Info(*MF.getSubtarget().getInstrInfo()), Vectors(registerClassNamed("VGPR_32", MF)) {
    Loops.compute(MF);
    // The test for a loop's exit may lie in an inner loop.
    for (const MachineBasicBlock *Block : Exits)
      for (const MachineCycle *Loop = Loops.getCycle(Block); Loop; Loop = Loop->getParentCycle())
        LeftApart.insert(Loop);
  }

  bool copyInLoop(MachineOperand &Use) {
    MachineInstr *Definition = Use.isReg() && Use.getReg().isVirtual()
                                   ? Registers.getUniqueVRegDef(Use.getReg())
                                   : nullptr;
    if (!Definition || Definition->isMoveImmediate() || Definition->isImplicitDef() ||
        Definition->isTerminator() || !leavesLoop(*Definition, *Use.getParent()) ||
        !isScalarWord(Use) || !takesAWordPerLane(Use))
      return false;
    MachineBasicBlock &Block = *Definition->getParent();
    Register Copy = Registers.createVirtualRegister(Vectors);
    Registers.clearKillFlags(Use.getReg());
    BuildMI(Block, Block.getFirstTerminator(), Definition->getDebugLoc(),
            Info.get(Toolchain::get().numberOf(Opcode::VectorMove)), Copy)
        .add(Use);
    Use.setReg(Copy);
    Use.setSubReg(0);
    return true;
  }

private:
  bool leavesLoop(const MachineInstr &Definition, const MachineInstr &User) const {
    for (const MachineCycle *Loop = Loops.getCycle(Definition.getParent());
         Loop && !Loop->contains(User.getParent()); Loop = Loop->getParentCycle())
      if (LeftApart.contains(Loop))
        return true;
    return false;
  }

  bool isScalarWord(const MachineOperand &Use) const {
    const TargetRegisterClass *Class = Registers.getRegClass(Use.getReg());
    return !Classes.isDivergentRegClass(Class) &&
           (Use.getSubReg() ? Classes.getSubRegIdxSize(Use.getSubReg())
                            : unsigned(Classes.getRegSizeInBits(*Class))) == 32;
  }

  /// As opposed to a lane mask or a lane's number.
  bool takesAWordPerLane(const MachineOperand &Use) const {
    const MachineInstr &User = *Use.getParent();
    if (User.isCopy() || User.isRegSequence() || User.isInsertSubreg())
      return User.getOperand(0).getReg().isVirtual()
                 ? Classes.isDivergentRegClass(Registers.getRegClass(User.getOperand(0).getReg()))
                 : Vectors->contains(User.getOperand(0).getReg());
    const TargetRegisterClass *Allowed =
        is(User, Opcode::Vector) ? User.getRegClassConstraint(Use.getOperandNo(), &Info, &Classes)
                                 : nullptr;
    return Allowed && Allowed->hasSubClassEq(Vectors);
  }

  MachineRegisterInfo &Registers;
  const TargetRegisterInfo &Classes;
  const TargetInstrInfo &Info;
  const TargetRegisterClass *Vectors;
  MachineCycleInfo Loops;
  SmallPtrSet<const MachineCycle *, 8> LeftApart;
};

bool guardLoopExits(MachineFunction &MF, const Target &) {
  SmallVector<const MachineBasicBlock *> Exits;
  for (const MachineBasicBlock &Block : MF)
    if (any_of(Block, [](const MachineInstr &MI) { return is(MI, Opcode::LoopExit); }))
      Exits.push_back(&Block);
  if (Exits.empty())
    return false;
  LoopExitGuard Guard(MF, Exits);
  return mendEach(MF, [&](MachineInstr &MI) {
    bool Changed = false;
    for (MachineOperand &Use : MI.explicit_uses())
      Changed |= Guard.copyInLoop(Use);
    return Changed;
  });
}

} // namespace

Pass *createLoopExitGuardPass() { return new MachineRule<Rule::LaneShield, guardLoopExits>(); }

} // namespace wavefold

// The shield for scalars that leave a loop. If lanes leave at different turns, each
// needs the value of its own last turn, in a VGPR. LLVM may fold that copy away.
#include "backend-passes/machine/MachineContext.h"
#include "lowering/Compat.h"
#include "llvm/CodeGen/MachineCycleAnalysis.h"

using namespace llvm;

namespace wavefold {
namespace {

class LoopExitGuard {
public:
  LoopExitGuard(const MachineContext &Context, ArrayRef<const MachineBasicBlock *> Exits)
      : Context(Context), Vectors(Context.registerClass("VGPR_32")) {
    Loops.compute(Context.MF);
    // The test for a loop's exit may lie in an inner loop.
    for (const MachineBasicBlock *Block : Exits)
      for (Cycle Loop = Loops.getCycle(Block); Loop; Loop = compat::ParentCycle(Loops, Loop))
        LeftApart.insert(Loop);
  }

  bool copyInLoop(MachineOperand &Use) {
    MachineInstr *Definition = Context.definitionOf(Use);
    if (!Definition || Definition->isMoveImmediate() || Definition->isImplicitDef() ||
        Definition->isTerminator() || !leavesLoop(*Definition, *Use.getParent()) ||
        Context.isVector(Use.getReg()) || Context.widthOf(Use) != 32 || !takesAWordPerLane(Use) ||
        isSameInEachTurn(*Definition, *Use.getParent()))
      return false;
    MachineBasicBlock &Block = *Definition->getParent();
    Register Copy = Context.Registers.createVirtualRegister(Vectors);
    Context.Registers.clearKillFlags(Use.getReg());
    BuildMI(Block, Block.getFirstTerminator(), Definition->getDebugLoc(),
            Context.form(Opcode::VectorMove), Copy)
        .add(Use);
    Use.setReg(Copy);
    Use.setSubReg(0);
    return true;
  }

private:
  using Cycle = decltype(MachineCycleInfo().getCycle(nullptr));

  bool leavesLoop(const MachineInstr &Definition, const MachineInstr &User) const {
    for (Cycle Loop = Loops.getCycle(Definition.getParent());
         Loop && !compat::CycleHolds(Loops, Loop, User.getParent());
         Loop = compat::ParentCycle(Loops, Loop))
      if (LeftApart.contains(Loop))
        return true;
    return false;
  }

  /// Such as the address of a table.
  bool isSameInEachTurn(const MachineInstr &MI, const MachineInstr &User,
                        unsigned Depth = 0) const {
    if (Depth == 4 || MI.isPHI() || MI.mayLoad() || MI.isConvergent() || MI.isInlineAsm() ||
        MI.hasUnmodeledSideEffects())
      return false;
    return all_of(MI.all_uses(), [&](const MachineOperand &Use) {
      const MachineInstr *Source = Use.getReg().isVirtual() ? Context.definitionOf(Use) : nullptr;
      return Source && !Context.isVector(Use.getReg()) &&
             (!leavesLoop(*Source, User) || isSameInEachTurn(*Source, User, Depth + 1));
    });
  }

  /// As opposed to a lane mask or a lane's number.
  bool takesAWordPerLane(const MachineOperand &Use) const {
    const MachineInstr &User = *Use.getParent();
    if (User.isCopy() || User.isRegSequence() || User.isInsertSubreg())
      return User.getOperand(0).getReg().isVirtual()
                 ? Context.isVector(User.getOperand(0).getReg())
                 : Vectors->contains(User.getOperand(0).getReg());
    const TargetRegisterClass *Allowed =
        is(User, Opcode::Vector)
            ? User.getRegClassConstraint(Use.getOperandNo(), &Context.Info, &Context.RegisterInfo)
            : nullptr;
    return Allowed && Allowed->hasSubClassEq(Vectors);
  }

  const MachineContext &Context;
  const TargetRegisterClass *Vectors;
  MachineCycleInfo Loops;
  SmallDenseSet<Cycle, 8> LeftApart;
};

} // namespace

void copyScalarsThatLeaveLoops(MachineContext &Context) {
  SmallVector<const MachineBasicBlock *> Exits;
  for (const MachineBasicBlock &Block : Context.MF)
    if (any_of(Block, [](const MachineInstr &MI) { return is(MI, Opcode::LoopExit); }))
      Exits.push_back(&Block);
  if (Exits.empty())
    return;
  LoopExitGuard Guard(Context, Exits);
  Context.mendEach([&](MachineInstr &MI) {
    bool Changed = false;
    for (MachineOperand &Use : MI.explicit_uses())
      Changed |= Guard.copyInLoop(Use);
    return Changed;
  });
}

} // namespace wavefold

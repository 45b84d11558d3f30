#include "backend-passes/machine/Fallback.h"

#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Turns one choice into a test, a block for each side with all that only that side needs, and phis.
class FallbackOutliner {
public:
  FallbackOutliner(MachineInstr &Choice, const MachineContext &Context)
      : Context(Context), Choice(Choice), Head(*Choice.getParent()) {
    for (MachineOperand &Operand : Choice.operands())
      if (Operand.isReg() && Operand.getReg().isVirtual())
        (Operand.isDef() ? Results : Sources).push_back(&Operand);
    if (assemblyText(Choice).contains(PartialGroupsOperand))
      PartialGroups = Sources.pop_back_val();
    if (assemblyText(Choice).contains(ExpectedOperand))
      Expected = Sources.pop_back_val();
  }

  void run() {
    assert(Registers.isSSA() && "the two results are joined by phis");
    assert(Sources.size() == 2 * Results.size() && "each result has a fast and a slow word");
    ArrayRef<MachineOperand *> Slow = ArrayRef(Sources).take_front(Results.size());
    ArrayRef<MachineOperand *> Fast = ArrayRef(Sources).drop_front(Results.size());
    for (auto [Result, IfPartial, IfFull] : zip_equal(Results, Slow, Fast))
      if (!Context.isVector(Result->getReg()))
        makeScalar(*IfPartial), makeScalar(*IfFull);
    MachineBasicBlock &Tail = *Head.splitAt(Choice, /*UpdateLiveIns=*/false);
    // A partial wave must not pay for both, and a swap may not even run in one.
    MachineBasicBlock &IfWhole = addBlockBefore(Tail, AssemblyTag);
    moveWhatOnlyTheseUse(Fast, IfWhole);
    IfWhole.addSuccessor(&Tail, BranchProbability::getOne());
    MovedUses.clear();
    MachineBasicBlock &Cold = addBlockBefore(IfWhole, FallbackTag);
    moveWhatOnlyTheseUse(Slow, Cold);
    Cold.addSuccessor(&Tail, BranchProbability::getOne());
    BuildMI(&Cold, Choice.getDebugLoc(), Context.form(Opcode::Branch)).addMBB(&Tail);

    MachineBasicBlock *GroupTest = PartialGroups ? &addBlockBefore(Cold, FallbackTag) : nullptr;
    if (GroupTest) {
      moveWhatOnlyTheseUse(PartialGroups, *GroupTest);
      branchIfEqual(*GroupTest, useOf(*PartialGroups), MachineOperand::CreateImm(0), IfWhole, Cold,
                    BranchProbability(1, 2));
    }
    Head.removeSuccessor(&Tail);
    branchIfEqual(Head, MachineOperand::CreateReg(Exec, /*isDef=*/false),
                  Expected ? useOf(*Expected) : MachineOperand::CreateImm(-1), IfWhole,
                  GroupTest ? *GroupTest : Cold, BranchProbability(1999, 2000));

    for (auto [Result, IfPartial, IfFull] : zip_equal(Results, Slow, Fast)) {
      auto Phi = BuildMI(Tail, Tail.begin(), Choice.getDebugLoc(),
                         Context.Info.get(TargetOpcode::PHI), Result->getReg());
      for (MachineBasicBlock *From : Tail.predecessors())
        Phi.add(useOf(From == &Cold ? *IfPartial : *IfFull)).addMBB(From);
    }
    Choice.eraseFromParent();
  }

private:
  MachineOperand useOf(const MachineOperand &Operand) {
    Registers.clearKillFlags(Operand.getReg());
    MachineOperand Use = MachineOperand::CreateReg(Operand.getReg(), /*isDef=*/false);
    Use.setSubReg(Operand.getSubReg());
    Use.setIsUndef(Operand.isUndef());
    return Use;
  }

  /// LLVM computes some uniform values on the vector unit, whatever the assembly asks for.
  void makeScalar(MachineOperand &Source) {
    if (!Context.isVector(Source.getReg()))
      return;
    Register Scalar = Registers.createVirtualRegister(Context.registerClass("SGPR_32"));
    BuildMI(Head, Choice, Choice.getDebugLoc(), Context.form(Opcode::ReadFirstLane), Scalar)
        .add(useOf(Source));
    Source.setReg(Scalar);
    Source.setSubReg(0);
  }

  MachineBasicBlock &addBlockBefore(MachineBasicBlock &Next, StringLiteral Tag) {
    MachineBasicBlock &Block = *Context.MF.CreateMachineBasicBlock();
    Context.MF.insert(Next.getIterator(), &Block);
    Context.insertTag(Block, Block.end(), Tag);
    return Block;
  }

  bool isOnlyForMovedCode(const MachineInstr &MI) const {
    if (MI.isPHI() || MI.isMetaInstruction() || MI.isCall() || MI.mayLoadOrStore() ||
        MI.hasUnmodeledSideEffects())
      return false;
    // Exec and the float mode are as they were, but SCC may not be.
    for (const MachineOperand &Use : MI.all_uses())
      if (Use.getReg().isPhysical() && !Context.RegisterInfo.regsOverlap(Use.getReg(), Exec) &&
          Use.getReg() != Context.Mode)
        return false;
    bool IsUsed = false;
    for (const MachineOperand &Definition : MI.all_defs()) {
      if (Definition.getReg().isPhysical()
              ? !Definition.isDead() && !Registers.isConstantPhysReg(Definition.getReg())
              : any_of(Registers.use_nodbg_operands(Definition.getReg()),
                       [&](auto &Use) { return !MovedUses.contains(&Use); }))
        return false;
      IsUsed |= Definition.getReg().isVirtual() && !Registers.use_nodbg_empty(Definition.getReg());
    }
    return IsUsed;
  }

  void moveWhatOnlyTheseUse(ArrayRef<MachineOperand *> Uses, MachineBasicBlock &To) {
    MovedUses.insert(Uses.begin(), Uses.end());
    for (MachineInstr &MI : make_early_inc_range(
             make_range(std::next(Choice.getReverseIterator()), Head.instr_rend()))) {
      if (MI.modifiesRegister(Exec, &Context.RegisterInfo) || MI.isCall())
        break;
      if (!isOnlyForMovedCode(MI))
        continue;
      for (MachineOperand &Use : MI.all_uses())
        if (MovedUses.insert(&Use); Use.getReg().isVirtual())
          Registers.clearKillFlags(Use.getReg());
      for (MachineOperand &Definition : MI.all_defs())
        if (Definition.getReg().isVirtual())
          Registers.markUsesInDebugValueAsUndef(Definition.getReg());
      To.splice(To.begin(), &Head, MI);
    }
  }

  void branchIfEqual(MachineBasicBlock &From, const MachineOperand &A, const MachineOperand &B,
                     MachineBasicBlock &Equal, MachineBasicBlock &Next, BranchProbability Often) {
    const DebugLoc &Where = Choice.getDebugLoc();
    BuildMI(&From, Where,
            Context.form(Exec == Context.Exec ? Opcode::ScalarEqual64 : Opcode::ScalarEqual))
        .add(A)
        .add(B);
    BuildMI(&From, Where, Context.form(Opcode::BranchIfSet)).addMBB(&Equal);
    From.addSuccessor(&Equal, Often);
    From.addSuccessor(&Next, Often.getCompl());
  }

  const MachineContext &Context;
  MachineInstr &Choice;
  MachineBasicBlock &Head;
  MachineRegisterInfo &Registers = Context.Registers;
  const MCRegister Exec = Context.GPU.waveSize() == 64 ? Context.Exec : Context.ExecLow;
  SmallVector<MachineOperand *, 8> Results, Sources;
  MachineOperand *Expected = nullptr, *PartialGroups = nullptr;
  SmallPtrSet<const MachineOperand *, 32> MovedUses;
};

} // namespace

void outlineFallbacks(MachineContext &Context) {
  SmallVector<MachineInstr *> Choices;
  for (MachineBasicBlock &Block : Context.MF)
    for (MachineInstr &MI : Block)
      if (assemblyText(MI).starts_with(ChoiceTag))
        Choices.push_back(&MI);
  for (MachineInstr *Choice : Choices) {
    // A block cannot be split at its very end.
    if (MachineBasicBlock &Block = *Choice->getParent(); Choice == &Block.back())
      BuildMI(&Block, DebugLoc(), Context.form(Opcode::Branch)).addMBB(*Block.succ_begin());
    FallbackOutliner(*Choice, Context).run();
    Context.markChanged();
  }
}

} // namespace wavefold

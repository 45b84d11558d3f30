// dpp-fold: LLVM folds a DPP move into its consumers, and some of those folds give wrong values.
// This puts a copy between the move and such a consumer, which makes the combiner give up.
#include "backend-passes/machine/MachinePasses.h"
#include "backend-passes/machine/MachineRule.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

/// The operands of V_MOV_B32_dpp.
enum { Result, Old, Source, Control };

class FoldChecker {
public:
  FoldChecker(const MachineFunction &MF, const Target &GPU)
      : Registers(MF.getRegInfo()), Info(*MF.getSubtarget().getInstrInfo()), GPU(GPU) {}

  bool isDppMove(const MachineInstr &MI) const {
    return MI.isConvergent() && nameOf(MI) == "V_MOV_B32_dpp" && MI.getNumOperands() > Control &&
           MI.getOperand(Source).isReg() && MI.getOperand(Control).isImm();
  }

  bool isUnsafe(const MachineInstr &Move, const MachineOperand &Use) const {
    const MachineInstr &Consumer = *Use.getParent();
    // The combiner loses track of which half of a pair is still read.
    return Consumer.isRegSequence() || becomesReversed(Use) ||
           (GPU.hasVOP3DPP() && Consumer.isCommutable() &&
            (readsScalar(Move) || hasMirrorImage(Move, Consumer)));
  }

private:
  StringRef nameOf(const MachineInstr &MI) const { return Info.getName(MI.getOpcode()); }

  /// In v_subrev and the v_*rev shifts, the hardware applies DPP to the other operand.
  bool becomesReversed(const MachineOperand &Use) const {
    const MachineInstr &Consumer = *Use.getParent();
    StringRef Name = nameOf(Consumer);
    if (!Name.starts_with("V_SUB"))
      return Name.contains("REV_") && !Name.starts_with("V_BFREV");
    // The combiner commutes a subtraction to make the moved value its first source.
    auto Before = Consumer.getDesc().operands().take_front(Use.getOperandNo());
    bool IsFirst = none_of(Before.drop_front(Consumer.getNumExplicitDefs()),
                           [](const MCOperandInfo &Operand) { return Operand.RegClass != -1; });
    return IsFirst == Name.contains("REV_");
  }

  // LLVM believes that it may commute a three-operand DPP instruction. It does so to fold a scalar
  // into it, or to match it with another instruction.

  bool readsScalar(const MachineInstr &Move) const {
    const MachineInstr *Definition = Registers.getUniqueVRegDef(Move.getOperand(Source).getReg());
    if (!Definition || Definition->isMoveImmediate() || nameOf(*Definition) == "V_MOV_B32_e32")
      return true;
    if (!Definition->isCopy())
      return false;
    Register From = Definition->getOperand(1).getReg();
    const TargetRegisterInfo &Classes = *Registers.getTargetRegisterInfo();
    return !Classes.isDivergentRegClass(From.isVirtual() ? Registers.getRegClass(From)
                                                         : Classes.getMinimalPhysRegClass(From));
  }

  bool hasMirrorImage(const MachineInstr &Move, const MachineInstr &Consumer) const {
    const MachineOperand &Moved = Move.getOperand(Source);
    return any_of(Consumer.explicit_uses(), [&](const MachineOperand &Other) {
      if (!Other.isReg() || Other.isIdenticalTo(Moved) || !Other.getReg().isVirtual() ||
          Other.getReg() == Move.getOperand(Result).getReg())
        return false;
      return any_of(Registers.use_nodbg_instructions(Other.getReg()), [&](const MachineInstr &MI) {
        return isDppMove(MI) && MI.getOperand(Source).isIdenticalTo(Other) &&
               MI.getOperand(Control).getImm() == Move.getOperand(Control).getImm();
      });
    });
  }

  const MachineRegisterInfo &Registers;
  const TargetInstrInfo &Info;
  const Target &GPU;
};

void copyBefore(MachineOperand &Use) {
  MachineInstr &Consumer = *Use.getParent();
  MachineFunction &MF = *Consumer.getMF();
  Register Copy = MF.getRegInfo().cloneVirtualRegister(Use.getReg());
  BuildMI(*Consumer.getParent(), Consumer, Consumer.getDebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY), Copy)
      .addReg(Use.getReg());
  Use.setReg(Copy);
}

bool keepMovesApart(MachineFunction &MF, const Target &GPU) {
  FoldChecker Checker(MF, GPU);
  SmallVector<MachineOperand *> Unsafe;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &Move : Block)
      if (Checker.isDppMove(Move))
        for (MachineOperand &Use : MF.getRegInfo().use_nodbg_operands(Move.getOperand(0).getReg()))
          if (Checker.isUnsafe(Move, Use))
            Unsafe.push_back(&Use);
  for (MachineOperand *Use : Unsafe)
    copyBefore(*Use);
  return !Unsafe.empty();
}

} // namespace

Pass *createDppFoldPass() { return new MachineRule<Rule::DppFold, keepMovesApart>(); }

} // namespace wavefold

// dpp-fold: LLVM folds a DPP move into its consumers, and some of those folds give wrong values.
// This puts a copy between the move and such a consumer, which makes the combiner give up.
#include "backend-passes/machine/CopyBefore.h"
#include "backend-passes/machine/MachinePasses.h"
#include "backend-passes/machine/MachineRule.h"
#include <map>

using namespace llvm;

namespace wavefold {
namespace {

/// The operands of V_MOV_B32_dpp.
enum { Result, Old, Source, Control };

class FoldChecker {
public:
  FoldChecker(MachineFunction &MF, const Target &GPU)
      : Registers(MF.getRegInfo()), Info(*MF.getSubtarget().getInstrInfo()), GPU(GPU) {
    for (MachineBasicBlock &Block : MF)
      for (MachineInstr &MI : Block)
        if (isDppMove(MI))
          for (MachineOperand &Use : Registers.use_nodbg_operands(MI.getOperand(Result).getReg()))
            Folds.push_back({MI, Use});
    for (const Fold &F : Folds)
      for (const Pairing &Sources : pairingsOf(F))
        Consumers[Sources].insert(F.Use.getParent());
  }

  SmallVector<MachineOperand *> unsafeUses() const {
    SmallVector<MachineOperand *> Unsafe;
    for (const Fold &F : Folds) {
      const MachineInstr &Consumer = *F.Use.getParent();
      // The combiner loses track of which half of a pair is still read.
      if (Consumer.isRegSequence() || becomesReversed(F.Use) || hasMirrorImage(F) ||
          (GPU.hasVOP3DPP() && Consumer.isCommutable() && readsScalar(F.Move)))
        Unsafe.push_back(&F.Use);
    }
    return Unsafe;
  }

private:
  struct Fold {
    const MachineInstr &Move;
    MachineOperand &Use;
  };
  using Word = std::pair<unsigned, unsigned>;
  /// A DPP control, the word that it moves, and another source of the consumer.
  using Pairing = std::tuple<int64_t, Word, Word>;

  bool isDppMove(const MachineInstr &MI) const {
    return MI.isConvergent() && nameOf(MI) == "V_MOV_B32_dpp" && MI.getNumOperands() > Control &&
           MI.getOperand(Source).isReg() && MI.getOperand(Control).isImm();
  }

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

  // LLVM believes that it may commute a DPP instruction. It does so to fold a scalar into a
  // three-operand one, or to match any with another instruction.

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

  /// The register and subregister that an operand reads, through copies.
  Word originOf(const MachineOperand &Operand) const {
    Register From = Operand.getReg();
    const MachineInstr *Definition = From.isVirtual() ? Registers.getUniqueVRegDef(From) : nullptr;
    if (!Definition || !Definition->isCopy() || !Definition->getOperand(1).getReg().isVirtual())
      return {From, Operand.getSubReg()};
    auto [Origin, Part] = originOf(Definition->getOperand(1));
    return {Origin,
            Registers.getTargetRegisterInfo()->composeSubRegIndices(Part, Operand.getSubReg())};
  }

  SmallVector<Pairing, 2> pairingsOf(const Fold &F) const {
    SmallVector<Pairing, 2> Pairings;
    if (const MachineInstr &Consumer = *F.Use.getParent(); Consumer.isCommutable())
      for (const MachineOperand &Other : Consumer.explicit_uses())
        if (Other.isReg() && &Other != &F.Use)
          Pairings.emplace_back(F.Move.getOperand(Control).getImm(),
                                originOf(F.Move.getOperand(Source)), originOf(Other));
    return Pairings;
  }

  /// moved(a) + b would be merged with moved(b) + a, and |moved(a)| + a with moved(a) + |a|.
  bool hasMirrorImage(const Fold &F) const {
    return any_of(pairingsOf(F), [&](const Pairing &Sources) {
      auto [Pattern, Moved, Other] = Sources;
      auto Found = Consumers.find({Pattern, Other, Moved});
      return Found != Consumers.end() &&
             Found->second.size() > Found->second.count(F.Use.getParent());
    });
  }

  const MachineRegisterInfo &Registers;
  const TargetInstrInfo &Info;
  const Target &GPU;
  std::vector<Fold> Folds;
  std::map<Pairing, SmallPtrSet<const MachineInstr *, 2>> Consumers;
};

bool keepMovesApart(MachineFunction &MF, const Target &GPU) {
  SmallVector<MachineOperand *> Unsafe = FoldChecker(MF, GPU).unsafeUses();
  for (MachineOperand *Use : Unsafe)
    copyBefore(*Use);
  return !Unsafe.empty();
}

} // namespace

Pass *createDppFoldPass() { return new MachineRule<Rule::DppFold, keepMovesApart>(); }

} // namespace wavefold

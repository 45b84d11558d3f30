// dpp-fold: LLVM folds a DPP move into its consumers, and some of those folds give wrong values or
// instructions that do not exist. This puts a copy between the move and such a consumer.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/CopyBefore.h"
#include "backend-passes/shields/Shields.h"
#include <map>

using namespace llvm;

namespace wavefold {
namespace {

/// The operands of V_MOV_B32_dpp.
enum { Result, Old, Source, Control };

class FoldChecker {
public:
  FoldChecker(MachineFunction &MF, const Target &GPU) : Registers(MF.getRegInfo()), GPU(GPU) {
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
    for (const Fold &F : Folds)
      if (holdsRegisterPair(*F.Use.getParent()) || isDotProduct(*F.Use.getParent()) ||
          becomesReversed(F.Use) || hasMirrorImage(F) || (GPU.hasVOP3DPP() && hasScalarOperand(F)))
        Unsafe.push_back(&F.Use);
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
    return MI.isConvergent() && is(MI, Opcode::DppMove) && MI.getNumOperands() > Control &&
           MI.getOperand(Source).isReg() && MI.getOperand(Control).isImm();
  }

  /// The operands of the consumer that are values rather than modifiers.
  static SmallVector<const MachineOperand *, 3> sourcesOf(const MachineInstr &Consumer) {
    SmallVector<const MachineOperand *, 3> Sources;
    for (auto [Operand, Kind] : zip(Consumer.operands(), Consumer.getDesc().operands()))
      if (Kind.RegClass != -1 && !(Operand.isReg() && Operand.isDef()))
        Sources.push_back(&Operand);
    return Sources;
  }

  const TargetRegisterClass *vectorClassOf(Register Value) const {
    const TargetRegisterInfo &Classes = *Registers.getTargetRegisterInfo();
    const TargetRegisterClass *Class =
        Value.isVirtual() ? Registers.getRegClass(Value) : Classes.getMinimalPhysRegClass(Value);
    return Classes.isDivergentRegClass(Class) ? Class : nullptr;
  }

  /// 64-bit instructions take no DPP, and of a pair being built, the combiner loses track of which
  /// half is still read.
  bool holdsRegisterPair(const MachineInstr &Consumer) const {
    const TargetRegisterInfo &Classes = *Registers.getTargetRegisterInfo();
    return Consumer.isRegSequence() ||
           any_of(Consumer.explicit_operands(), [&](const MachineOperand &Operand) {
             const TargetRegisterClass *Class = Operand.isReg() && Operand.getReg().isVirtual()
                                                    ? vectorClassOf(Operand.getReg())
                                                    : nullptr;
             return Class &&
                    (Operand.getSubReg() ? Classes.getSubRegIdxSize(Operand.getSubReg())
                                         : unsigned(Classes.getRegSizeInBits(*Class))) > 32;
           });
  }

  /// Of these, the combiner misplaces the operands of some, and others have no DPP encoding.
  bool isDotProduct(const MachineInstr &Consumer) const { return is(Consumer, Opcode::Dot); }

  /// In v_subrev and the v_*rev shifts, the hardware applies DPP to the other operand.
  bool becomesReversed(const MachineOperand &Use) const {
    const MachineInstr &Consumer = *Use.getParent();
    if (!is(Consumer, Opcode::Subtract))
      return isAnyOf(Consumer, {Opcode::ShiftLeft, Opcode::ShiftRight, Opcode::ShiftSigned});
    // The combiner commutes a subtraction to make the moved value its first source.
    return (sourcesOf(Consumer).front() == &Use) ==
           isAnyOf(Consumer, {Opcode::SubtractFrom, Opcode::BorrowFrom});
  }

  /// Whether \p Operand is an SGPR or a constant, or a copy of one that LLVM may yet fold.
  bool isScalar(const MachineOperand &Operand) const {
    if (!Operand.isReg() || !vectorClassOf(Operand.getReg()))
      return true;
    const MachineInstr *Definition =
        Operand.getReg().isVirtual() ? Registers.getUniqueVRegDef(Operand.getReg()) : nullptr;
    return !Definition || Definition->isMoveImmediate() || is(*Definition, Opcode::VectorMove) ||
           (Definition->isCopy() && !vectorClassOf(Definition->getOperand(1).getReg()));
  }

  /// LLVM commutes a three-operand DPP instruction to fold a scalar that was to be moved. It also
  /// gives one a scalar second source on GPUs that have no such encoding.
  bool hasScalarOperand(const Fold &F) const {
    const MachineInstr &Consumer = *F.Use.getParent();
    if (Consumer.isCommutable() && isScalar(F.Move.getOperand(Source)))
      return true;
    return !GPU.hasScalarDPPSource() &&
           any_of(ArrayRef<const MachineOperand *>(sourcesOf(Consumer)).take_front(2),
                  [&](const MachineOperand *Operand) { return isScalar(*Operand); });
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

  /// LLVM commutes a DPP instruction to match it with another. It would merge moved(a) + b with
  /// moved(b) + a, and |moved(a)| + a with moved(a) + |a|.
  bool hasMirrorImage(const Fold &F) const {
    return any_of(pairingsOf(F), [&](const Pairing &Sources) {
      auto [Pattern, Moved, Other] = Sources;
      auto Found = Consumers.find({Pattern, Other, Moved});
      const MachineInstr &Consumer = *F.Use.getParent();
      // Commuted, a test for equality stays one, and nothing else becomes one.
      return Found != Consumers.end() && any_of(Found->second, [&](const MachineInstr *Twin) {
               return Twin != &Consumer &&
                      is(*Twin, Opcode::CompareEqual) == is(Consumer, Opcode::CompareEqual);
             });
    });
  }

  const MachineRegisterInfo &Registers;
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

// LLVM folds a DPP move into its users, and some of those folds give wrong values or instructions that
// do not exist. Each of these shields puts a copy between the move and one kind of user.
#include "backend-passes/machine/MachineContext.h"
#include <map>

using namespace llvm;

namespace wavefold {
namespace {

/// The operands of V_MOV_B32_dpp.
enum DppOperand { DppResult, DppOld, DppSource, DppControl };

struct Fold {
  const MachineInstr &Move, &User;
  MachineOperand &Use;
};

std::vector<Fold> foldsIn(const MachineContext &Context) {
  std::vector<Fold> Folds;
  for (MachineBasicBlock &Block : Context.MF)
    for (MachineInstr &MI : Block)
      if (is(MI, Opcode::DppMove) && MI.isConvergent() && MI.getNumOperands() > DppControl &&
          MI.getOperand(DppSource).isReg() && MI.getOperand(DppControl).isImm())
        for (MachineOperand &Use :
             Context.Registers.use_nodbg_operands(MI.getOperand(DppResult).getReg()))
          Folds.push_back({MI, *Use.getParent(), Use});
  return Folds;
}

void keepApart(MachineContext &Context, function_ref<bool(const Fold &)> IsUnsafe) {
  for (const Fold &F : foldsIn(Context))
    if (IsUnsafe(F)) {
      Context.copyBefore(F.Use);
      Context.mended(F.User);
    }
}

/// The operands that are values rather than modifiers.
SmallVector<const MachineOperand *, 3> sourcesOf(const MachineInstr &User) {
  SmallVector<const MachineOperand *, 3> Sources;
  for (auto [Operand, Kind] : zip(User.operands(), User.getDesc().operands()))
    if (Kind.RegClass != -1 && !(Operand.isReg() && Operand.isDef()))
      Sources.push_back(&Operand);
  return Sources;
}

/// Whether \p Operand is an SGPR or a constant, or a copy of one that LLVM may yet fold.
bool mayBecomeScalar(const MachineOperand &Operand, const MachineContext &Context) {
  const MachineInstr *Definition = Context.definitionOf(Operand);
  return !Definition || !Context.isVector(Operand.getReg()) || Definition->isMoveImmediate() ||
         is(*Definition, Opcode::VectorMove) ||
         (Definition->isCopy() && !Context.isVector(Definition->getOperand(1).getReg()));
}

/// The register and subregister that an operand reads, through copies.
using Origin = std::pair<unsigned, unsigned>;
Origin originOf(const MachineOperand &Operand, const MachineContext &Context) {
  const MachineInstr *Definition = Context.definitionOf(Operand);
  if (!Definition || !Definition->isCopy() || !Definition->getOperand(1).getReg().isVirtual())
    return {Operand.getReg(), Operand.getSubReg()};
  auto [From, Part] = originOf(Definition->getOperand(1), Context);
  return {From, Context.RegisterInfo.composeSubRegIndices(Part, Operand.getSubReg())};
}

/// A DPP control, the word that it moves, and another source of the user.
using Pairing = std::tuple<int64_t, Origin, Origin>;
SmallVector<Pairing, 2> pairingsOf(const Fold &F, const MachineContext &Context) {
  SmallVector<Pairing, 2> Pairings;
  for (const MachineOperand &Other : F.User.explicit_uses())
    if (F.User.isCommutable() && Other.isReg() && &Other != &F.Use)
      Pairings.emplace_back(F.Move.getOperand(DppControl).getImm(),
                            originOf(F.Move.getOperand(DppSource), Context),
                            originOf(Other, Context));
  return Pairings;
}

} // namespace

/// LLVM commutes a DPP instruction to match it with another. It would merge moved(a) + b with
/// moved(b) + a, and |moved(a)| + a with moved(a) + |a|.
void keepDppFromMirrorImages(MachineContext &Context) {
  std::map<Pairing, SmallPtrSet<const MachineInstr *, 2>> Users;
  for (const Fold &F : foldsIn(Context))
    for (const Pairing &Sources : pairingsOf(F, Context))
      Users[Sources].insert(&F.User);
  keepApart(Context, [&](const Fold &F) {
    return any_of(pairingsOf(F, Context), [&](const Pairing &Sources) {
      auto [Control, Moved, Other] = Sources;
      // Commuted, a test for equality stays one, and nothing else becomes one.
      return any_of(Users[{Control, Other, Moved}], [&](const MachineInstr *Twin) {
        return Twin != &F.User &&
               is(*Twin, Opcode::CompareEqual) == is(F.User, Opcode::CompareEqual);
      });
    });
  });
}

/// In v_subrev and the v_*rev shifts, the hardware applies DPP to the other operand.
void keepDppFromReversedOperands(MachineContext &Context) {
  keepApart(Context, [](const Fold &F) {
    if (!is(F.User, Opcode::Subtract))
      return isAnyOf(F.User, {Opcode::ShiftLeft, Opcode::ShiftRight, Opcode::ShiftSigned});
    // The combiner commutes a subtraction to make the moved value its first source.
    return (sourcesOf(F.User).front() == &F.Use) ==
           isAnyOf(F.User, {Opcode::SubtractFrom, Opcode::BorrowFrom});
  });
}

/// LLVM commutes a three-operand DPP instruction to fold a scalar that was to be moved.
void keepDppOfScalarsApart(MachineContext &Context) {
  if (Context.GPU.hasVOP3DPP())
    keepApart(Context, [&](const Fold &F) {
      return F.User.isCommutable() && mayBecomeScalar(F.Move.getOperand(DppSource), Context);
    });
}

/// LLVM gives a DPP instruction a scalar second source on GPUs that have no such encoding.
void keepDppFromScalarOperands(MachineContext &Context) {
  if (Context.GPU.hasVOP3DPP() && !Context.GPU.hasScalarDPPSource())
    keepApart(Context, [&](const Fold &F) {
      return any_of(
          ArrayRef<const MachineOperand *>(sourcesOf(F.User)).take_front(2),
          [&](const MachineOperand *Operand) { return mayBecomeScalar(*Operand, Context); });
    });
}

/// The combiner loses track of which half of the pair is still read.
void keepDppFromPairs(MachineContext &Context) {
  keepApart(Context, [](const Fold &F) { return F.User.isRegSequence(); });
}

/// 64-bit instructions take no DPP.
void keepDppFromWideInstructions(MachineContext &Context) {
  keepApart(Context, [&](const Fold &F) {
    return any_of(F.User.explicit_operands(), [&](const MachineOperand &Operand) {
      return Operand.isReg() && Operand.getReg().isVirtual() &&
             Context.isVector(Operand.getReg()) && Context.widthOf(Operand) > 32;
    });
  });
}

/// The combiner misplaces the operands of some of these, and others have no DPP encoding.
void keepDppFromDotProducts(MachineContext &Context) {
  keepApart(Context, [](const Fold &F) { return is(F.User, Opcode::Dot); });
}

} // namespace wavefold

// The part of min-max on machine code: v_max x, x --> x, where x is the result of float arithmetic
// in another lane. That is never a signalling NaN, but LLVM does not look through the move.
#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr unsigned MaxDepth = 8;

struct Format {
  /// Its maximum of a value and itself is how LLVM quiets that value.
  Opcode Maximum;
  SmallVector<Opcode, 6> Arithmetic;
  bool IsPair = false;
};

class QuietnessTracer {
public:
  QuietnessTracer(const MachineContext &Context, const Format &Kind)
      : Context(Context), Kind(Kind) {}

  bool isQuiet(const MachineOperand &Value) const {
    if (!Kind.IsPair)
      return isQuiet(Value, 0);
    const MachineInstr *Pair = definitionOf(Value);
    return Pair && Pair->isRegSequence() && Pair->getNumOperands() == 5 &&
           movedAlike(Pair->getOperand(1), Pair->getOperand(2).getImm(), Pair->getOperand(3),
                      Pair->getOperand(4).getImm(), 0);
  }

private:
  const MachineInstr *definitionOf(const MachineOperand &Value) const {
    return Value.isReg() && !Value.getSubReg() ? Context.definitionOf(Value) : nullptr;
  }

  bool isResult(const MachineInstr *MI) const {
    return MI && (is(*MI, Kind.Maximum) || isAnyOf(*MI, Kind.Arithmetic));
  }

  /// The operand that \p MI takes from some lane, if each lane gets that or 0.
  const MachineOperand *movedBy(const MachineInstr &MI) const {
    auto IsUndefined = [&](const MachineOperand &Old) {
      const MachineInstr *Definition = definitionOf(Old);
      while (Definition && Definition->isCopy())
        Definition = definitionOf(Definition->getOperand(1));
      return Definition && Definition->isImplicitDef();
    };
    if (MI.isCopy() || isAnyOf(MI, {Opcode::ReadLane, Opcode::Swizzle}))
      return &MI.getOperand(1);
    if (is(MI, Opcode::Bpermute))
      return &MI.getOperand(2);
    // Lanes that these do not write keep the operand that is tied to the result.
    if (isAnyOf(MI, {Opcode::DppMove, Opcode::PermlaneX16}) && MI.getOperand(0).isTied() &&
        IsUndefined(MI.getOperand(MI.findTiedOperandIdx(0))))
      return &MI.getOperand(2);
    return nullptr;
  }

  bool isQuiet(const MachineOperand &Value, unsigned Depth) const {
    const MachineInstr *MI = definitionOf(Value);
    if (!MI || isResult(MI) || Depth == MaxDepth)
      return isResult(MI);
    if (is(*MI, Opcode::PermlaneSwap))
      return isQuiet(MI->getOperand(2), Depth + 1) && isQuiet(MI->getOperand(3), Depth + 1);
    const MachineOperand *Source = movedBy(*MI);
    return Source && isQuiet(*Source, Depth + 1);
  }

  /// Whether \p A and \p B are those halves of one result, from one lane.
  bool movedAlike(const MachineOperand &A, unsigned HalfA, const MachineOperand &B, unsigned HalfB,
                  unsigned Depth) const {
    if (!A.isReg() || !B.isReg() || Depth == MaxDepth)
      return false;
    if (A.getSubReg() == HalfA && B.getSubReg() == HalfB && A.getReg() == B.getReg())
      return isResult(Context.definitionOf(A));
    const MachineInstr *First = definitionOf(A), *Second = definitionOf(B);
    const MachineOperand *FromA = First ? movedBy(*First) : nullptr;
    if (!FromA || !Second || First->getOpcode() != Second->getOpcode() ||
        First->getParent() != Second->getParent() || !movedBy(*Second))
      return false;
    for (auto [Ours, Theirs] : zip(First->explicit_uses(), Second->explicit_uses()))
      if (&Ours != FromA && !(Ours.isReg() && Ours.isTied()) && !Ours.isIdenticalTo(Theirs))
        return false;
    return movedAlike(*FromA, HalfA, *movedBy(*Second), HalfB, Depth + 1);
  }

  const MachineContext &Context;
  const Format &Kind;
};

/// The value that \p MI takes the maximum of with itself, with no modifier.
const MachineOperand *quietedBy(const MachineInstr &MI) {
  if (MI.getNumExplicitOperands() < 5 || !MI.getOperand(2).isReg() ||
      !MI.getOperand(2).isIdenticalTo(MI.getOperand(4)))
    return nullptr;
  bool IsPlain = all_of(MI.explicit_uses(),
                        [](auto &Use) { return Use.isReg() || (Use.isImm() && !Use.getImm()); });
  return IsPlain ? &MI.getOperand(2) : nullptr;
}

} // namespace

void dropQuieting(MachineContext &Context) {
  static const Format Formats[] = {{Opcode::MaxF32,
                                    {Opcode::MinF32, Opcode::AddF32, Opcode::SubF32, Opcode::MulF32,
                                     Opcode::FmaF32, Opcode::FmacF32}},
                                   {Opcode::MaxF16, {Opcode::MinF16}},
                                   {Opcode::MaxF64, {Opcode::MinF64}, true},
                                   {Opcode::MaxNumF64, {Opcode::MinNumF64}, true}};
  MachineRegisterInfo &Registers = Context.Registers;
  for (MachineBasicBlock &Block : Context.MF)
    for (MachineInstr &MI : make_early_inc_range(Block))
      for (const Format &Kind : Formats) {
        const MachineOperand *Value = is(MI, Kind.Maximum) ? quietedBy(MI) : nullptr;
        if (!Value || !QuietnessTracer(Context, Kind).isQuiet(*Value) ||
            !Registers.constrainRegClass(Value->getReg(),
                                         Registers.getRegClass(MI.getOperand(0).getReg())) ||
            !Context.mayRewrite(MI, "this value from another lane needs no quieting"))
          continue;
        Register Quiet = Value->getReg(), Result = MI.getOperand(0).getReg();
        MI.eraseFromParent();
        Registers.replaceRegWith(Result, Quiet);
        Registers.clearKillFlags(Quiet);
        break;
      }
}

} // namespace wavefold

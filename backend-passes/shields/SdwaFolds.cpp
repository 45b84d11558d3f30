// Shields for the folds that LLVM's SDWA peephole gets wrong. Each puts a copy before an operand.
#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {

using OperandTest = function_ref<bool(const MachineOperand &Use, const MachineInstr &Definition)>;

static StringRef stemOf(const MachineInstr &MI) { return Toolchain::get().stemOf(MI.getOpcode()); }

static void hideFromPeephole(MachineContext &Context, OperandTest IsAtRisk) {
  if (!Context.GPU.hasSDWA() || Context.MF.getFunction().hasOptNone())
    return;
  Context.mendEach([&](MachineInstr &User) {
    if (!is(User, Opcode::Vector) || is(User, Opcode::SubWord))
      return false;
    bool Changed = false;
    for (MachineOperand &Use : User.explicit_uses())
      if (const MachineInstr *Definition = Context.definitionOf(Use);
          Definition && IsAtRisk(Use, *Definition) &&
          Toolchain::get().encodingsOf(stemOf(User)).Sdwa) {
        Context.copyBefore(Use);
        Changed = true;
      }
    return Changed;
  });
}

/// Whether the peephole takes \p MI for a select with sign extension.
static bool extendsSign(const MachineInstr &MI, const MachineContext &Context) {
  auto At = [&](unsigned Index) { return Context.constantOf(MI.getOperand(Index)); };
  if (is(MI, Opcode::ExtractSigned))
    return At(2).value_or(1) % 8 == 0 && At(3).value_or(1) % 8 == 0;
  if (is(MI, Opcode::ShiftSigned32))
    return At(1) == 16u || At(1) == 24u;
  return is(MI, Opcode::ShiftSigned16) && At(1) == 8u;
}

/// The peephole reads the dst_sel of both operands of an or, and a comparison has none.
void hideMasksFromOrs(MachineContext &Context) {
  hideFromPeephole(Context, [](const MachineOperand &Use, const MachineInstr &Definition) {
    return is(*Use.getParent(), Opcode::Or32) && is(Definition, Opcode::Compare);
  });
}

/// A float operand has no sign extension: its modifier negates. A name ends in the type of its sources.
void hideSignsFromFloats(MachineContext &Context) {
  hideFromPeephole(Context, [&](const MachineOperand &Use, const MachineInstr &Definition) {
    return extendsSign(Definition, Context) && (stemOf(*Use.getParent()).ends_with("_F32") ||
                                                stemOf(*Use.getParent()).ends_with("_F16"));
  });
}

/// Instruction selection has counted on the zeros above the 16 bits.
void hideNarrowSignedShifts(MachineContext &Context) {
  auto ReadsOnlyLowHalf = [&](const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    auto At = [&](unsigned Index) { return Context.constantOf(User.getOperand(Index)); };
    if (is(User, Opcode::And32))
      return At(1).value_or(At(2).value_or(~0u)) <= 0xffff;
    if (is(User, Opcode::ShiftLeft32))
      return Use.getOperandNo() == 1 || At(1).value_or(0) % 32 >= 16;
    return stemOf(User).ends_with("16");
  };
  if (Context.GPU.zeroesHighHalf())
    hideFromPeephole(Context, [&](const MachineOperand &Use, const MachineInstr &Definition) {
      return is(Definition, Opcode::ShiftSigned16) && extendsSign(Definition, Context) &&
             !ReadsOnlyLowHalf(Use);
    });
}

/// For an or of two shifted results, the peephole's second round writes the first into the register
/// of the second. If it then also folds a select into the second, it reads freed memory. A select
/// waits for that round if it is shifted left itself, or reads another select.
void hideShiftedResults(MachineContext &Context) {
  auto ShiftedProducer = [&](const MachineOperand &Use) {
    const MachineInstr *Shift = Context.definitionOf(Use);
    return Shift && is(*Shift, Opcode::ShiftLeft) &&
                   Context.constantOf(Shift->getOperand(1)).value_or(1) % 8 == 0
               ? Context.definitionOf(Shift->getOperand(2))
               : nullptr;
  };
  auto SelectsRead = [&](const MachineInstr &MI) {
    SmallVector<const MachineInstr *, 2> Selects;
    for (const MachineOperand &Source : MI.explicit_uses())
      if (const MachineInstr *Select = Context.definitionOf(Source);
          Select && isAnyOf(*Select, {Opcode::And32, Opcode::ShiftRight, Opcode::ShiftSigned,
                                      Opcode::Extract}))
        Selects.push_back(Select);
    return Selects;
  };
  hideFromPeephole(Context, [&](const MachineOperand &Use, const MachineInstr &) {
    const MachineInstr &Or = *Use.getParent();
    if (!is(Or, Opcode::Or32) || Use.getOperandNo() != 2 || !ShiftedProducer(Or.getOperand(1)))
      return false;
    const MachineInstr *Second = ShiftedProducer(Use);
    return Second && any_of(SelectsRead(*Second), [&](const MachineInstr *Select) {
             return is(*Second, Opcode::ShiftLeft) || !SelectsRead(*Select).empty();
           });
  });
}

/// To match two SDWA instructions, LLVM swaps the sources of one but not their selects. While it may
/// do that, each also names its first source as an implicit operand, so that the swapped one matches
/// no other.
void markFirstSources(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    if (!is(MI, Opcode::SubWord) || !MI.isCommutable())
      return false;
    const auto *Source = find_if(MI.explicit_uses(), std::mem_fn(&MachineOperand::isReg));
    // One that keeps part of a register must end in that register.
    const MachineOperand &Last = MI.getOperand(MI.getNumOperands() - 1);
    if (Source == MI.explicit_uses().end() || (Last.isReg() && Last.isTied()))
      return false;
    if (Context.When == Stage::AfterSdwaPeephole && Source->getReg().isVirtual()) {
      MachineInstrBuilder(Context.MF, MI)
          .addReg(Source->getReg(), RegState::Implicit, Source->getSubReg());
      return true;
    }
    if (Context.When == Stage::BeforeAllocation && Last.isReg() && Last.isImplicit() &&
        Last.getReg().isVirtual()) {
      MI.removeOperand(MI.getNumOperands() - 1);
      Context.markChanged();
    }
    return false;
  });
}

} // namespace wavefold

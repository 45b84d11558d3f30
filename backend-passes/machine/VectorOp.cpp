#include "backend-passes/machine/VectorOp.h"

using namespace llvm;

namespace wavefold::machine {

static constexpr Operation AllOperations[] = {
    {"V_MOV_B32", Kind::Move, 1},
    {"V_NOT_B32", Kind::Other, 1},
    {"V_CVT_U32_F32", Kind::Other, 1},
    {"V_CVT_I32_F32", Kind::Other, 1},
    {"V_AND_B32", Kind::And, 2},
    {"V_OR_B32", Kind::Or, 2},
    {"V_XOR_B32", Kind::Xor, 2},
    {"V_ADD_U32", Kind::Add, 2},
    {"V_SUB_U32", Kind::Other, 2},
    {"V_SUBREV_U32", Kind::Other, 2},
    {"V_MUL_U32_U24", Kind::Multiply, 2},
    {"V_MUL_I32_I24", Kind::Other, 2},
    {"V_MIN_U32", Kind::UnsignedMin, 2},
    {"V_MAX_U32", Kind::UnsignedMax, 2},
    {"V_MIN_I32", Kind::Other, 2},
    {"V_MAX_I32", Kind::Other, 2},
    {"V_LSHLREV_B32", Kind::ShiftLeft, 2},
    {"V_LSHRREV_B32", Kind::ShiftRight, 2},
    {"V_ASHRREV_I32", Kind::Other, 2},

    {"V_ADD_U16", Kind::Add, 2, 16},
    {"V_SUB_U16", Kind::Other, 2, 16},
    {"V_SUBREV_U16", Kind::Other, 2, 16},
    {"V_MUL_LO_U16", Kind::Multiply, 2, 16},
    {"V_MIN_U16", Kind::UnsignedMin, 2, 16},
    {"V_MAX_U16", Kind::UnsignedMax, 2, 16},
    {"V_MIN_I16", Kind::Other, 2, 16},
    {"V_MAX_I16", Kind::Other, 2, 16},
    {"V_LSHLREV_B16", Kind::ShiftLeft, 2, 16},
    {"V_LSHRREV_B16", Kind::ShiftRight, 2, 16},

    {"V_BFE_U32", Kind::Extract, 3},
    {"V_BFI_B32", Kind::Insert, 3},
    {"V_PERM_B32", Kind::Permute, 3},
    {"V_LSHL_OR_B32", Kind::ShiftOr, 3},
    {"V_AND_OR_B32", Kind::AndOr, 3},
    {"V_OR3_B32", Kind::Or, 3, 32, "V_OR_B32", "V_OR_B32"},
    {"V_XOR3_B32", Kind::Xor, 3, 32, "V_XOR_B32", "V_XOR_B32"},
    {"V_ADD3_U32", Kind::Add, 3, 32, "V_ADD_U32", "V_ADD_U32"},
    {"V_ADD_LSHL_U32", Kind::Other, 3, 32, "V_ADD_U32", "V_LSHLREV_B32"},
    {"V_XAD_U32", Kind::Other, 3, 32, "V_XOR_B32", "V_ADD_U32"},
    {"V_MAD_U32_U24", Kind::MultiplyAdd, 3, 32, "V_MUL_U32_U24", "V_ADD_U32"},
    {"V_MAD_I32_I24", Kind::Other, 3, 32, "V_MUL_I32_I24", "V_ADD_U32"},
};

/// The result, modifiers and a value for each source, clamp, dst_sel, dst_unused, and a select for
/// each source.
static unsigned sdwaOperandCount(const Operation &Op) { return 4 + 3 * Op.Sources; }

unsigned encodeSelect(Part Select) {
  return Select.Size == 1 ? Select.Offset : Select.Size == 2 ? 4 + Select.Offset / 2 : 6;
}

static Part decodeSelect(unsigned Code) {
  return Code < 4 ? Part{Code, 1} : Code < 6 ? Part{(Code - 4) * 2, 2} : Part();
}

static const Operation *findOperation(StringRef Name) {
  static const auto ByName = [] {
    StringMap<const Operation *> Rows;
    for (const Operation &Row : AllOperations)
      Rows[Row.Name] = &Row;
    return Rows;
  }();
  return ByName.lookup(Name);
}

const Operation &operationNamed(StringRef Name) { return *findOperation(Name); }

unsigned sdwaFormOf(const Operation &Op, const TargetInstrInfo &Info) {
  unsigned Form = Toolchain::get().encodingsOf(Op.Name).Sdwa;
  return Form && Info.get(Form).getNumOperands() == sdwaOperandCount(Op) ? Form : 0;
}

std::optional<VectorOp> decodeVectorOp(const MachineInstr &MI) {
  VectorOp Result{findOperation(Toolchain::get().stemOf(MI.getOpcode())), {}};
  if (!Result.Op || !MI.getOperand(0).getReg().isVirtual() || MI.getOperand(0).getSubReg() ||
      MI.getNumImplicitOperands() != MI.getDesc().implicit_uses().size())
    return std::nullopt;
  // A long form may end in a clamp.
  if (unsigned Operands = MI.getDesc().getNumOperands();
      is(MI, Opcode::SubWord) ? Operands != sdwaOperandCount(*Result.Op)
                              : Operands - 1 - Result.Op->Sources > 1)
    return std::nullopt;
  unsigned Count = Result.Op->Sources;
  auto Immediate = [&](unsigned Index) { return MI.getOperand(Index).getImm(); };
  if (is(MI, Opcode::SubWord)) {
    unsigned Clamp = 1 + 2 * Count;
    if (Immediate(Clamp) || Immediate(Clamp + 2) != UnusedPad)
      return std::nullopt;
    Result.Written = decodeSelect(Immediate(Clamp + 1));
    for (unsigned I = 0; I < Count; ++I)
      Result.Sources.push_back(
          {MI.getOperand(2 + 2 * I), decodeSelect(Immediate(Clamp + 3 + I)), Immediate(1 + 2 * I)});
  } else {
    if (MI.getNumExplicitOperands() > 1 + Count && Immediate(1 + Count))
      return std::nullopt;
    for (unsigned I = 0; I < Count; ++I)
      Result.Sources.push_back({MI.getOperand(1 + I)});
  }
  for (const Source &S : Result.Sources)
    if (!S.Value.isImm() &&
        (!S.Value.isReg() || !S.Value.getReg().isVirtual() || S.Value.isUndef()))
      return std::nullopt;
  return Result;
}

} // namespace wavefold::machine

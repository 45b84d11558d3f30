// Reads and writes integer vector instructions without AMDGPU's private headers, by opcode name.
#pragma once

#include "backend-passes/machine/MachineContext.h"

namespace wavefold::machine {

enum class Kind {
  Other,
  Move,
  And,
  Or,
  Xor,
  Add,
  Multiply,
  UnsignedMin,
  UnsignedMax,
  ShiftLeft,
  ShiftRight,
  Extract,
  Insert,
  ShiftOr,
  AndOr,
  Permute,
  MultiplyAdd,
};

struct Operation {
  /// Without _e32, _e64 or _sdwa.
  llvm::StringLiteral Name;
  Kind Does;
  unsigned Sources;
  unsigned Width = 32;
  /// The two operations that one with three sources consists of, if both have an SDWA form.
  llvm::StringLiteral First = "", Second = "";
};

/// A part of a register, in bytes.
struct Part {
  unsigned Offset = 0, Size = 4;
  bool isWhole() const { return Size == 4; }
};

struct Source {
  llvm::MachineOperand Value;
  Part Select = {};
  int64_t Modifiers = 0;

  bool isPlain() const { return Select.isWhole() && !Modifiers; }
};

/// An instruction in any encoding, with no clamp, that zeroes what it does not write.
struct VectorOp {
  const Operation *Op;
  llvm::SmallVector<Source, 3> Sources;
  Part Written = {};
};

const Operation &operationNamed(llvm::StringRef Name);
/// Empty for an instruction that is not in the table, or whose operands are not those expected.
std::optional<VectorOp> decodeVectorOp(const llvm::MachineInstr &MI);
/// 0 if the operation has no such form.
unsigned sdwaFormOf(const Operation &Op, const llvm::TargetInstrInfo &Info);

/// The value of SDWA's dst_sel, src0_sel and src1_sel.
unsigned encodeSelect(Part Select);
/// Values of dst_unused.
enum Unused : unsigned { UnusedPad = 0, UnusedPreserve = 2 };

} // namespace wavefold::machine

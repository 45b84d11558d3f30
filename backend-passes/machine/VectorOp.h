// Reads and writes integer vector instructions without AMDGPU's private headers, by opcode name.
#pragma once

#include "backend-passes/Toolchain.h"
#include "lowering/Target.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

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

class Opcodes {
public:
  /// Opcodes are the same for every AMD GPU.
  static const Opcodes &get(const llvm::TargetInstrInfo &Info);

  const Operation &named(llvm::StringRef Name) const;
  std::optional<VectorOp> decode(const llvm::MachineInstr &MI) const;

  unsigned scalarMove() const { return Toolchain::get().numberOf(Opcode::ScalarMove); }
  /// These give 0 if there is no such form.
  unsigned longForm(const Operation &Op) const { return Forms.lookup(&Op).Long; }
  unsigned sdwaForm(const Operation &Op) const { return Forms.lookup(&Op).Sdwa; }

  /// Whether any vector instruction, in the table or not, also exists in an SDWA form.
  bool hasSdwaTwin(llvm::StringRef Name) const { return WithSdwa.contains(Name); }

  /// The value of an immediate, or of a register that a move gave one.
  std::optional<uint32_t> constantOf(const llvm::MachineOperand &Value,
                                     const llvm::MachineRegisterInfo &Registers) const;

private:
  explicit Opcodes(const llvm::TargetInstrInfo &Info);

  struct Encodings {
    unsigned Long = 0, Sdwa = 0;
  };
  llvm::DenseMap<unsigned, const Operation *> Operations;
  llvm::DenseMap<const Operation *, Encodings> Forms;
  llvm::DenseSet<llvm::StringRef> WithSdwa;
};

/// Whether \p MF is optimised SSA code for a GPU that has SDWA.
bool mayUseSdwa(const llvm::MachineFunction &MF, const Target &GPU);

/// The value of SDWA's dst_sel, src0_sel and src1_sel.
unsigned encodeSelect(Part Select);
/// Values of dst_unused.
enum Unused : unsigned { UnusedPad = 0, UnusedPreserve = 2 };

} // namespace wavefold::machine

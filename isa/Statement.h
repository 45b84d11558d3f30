// One line of assembly, as LLVM's disassembler prints it. The text is the only description of AMDGPU
// operands that LLVM makes public, and it is alike in all versions.
#pragma once

#include "isa/InstructionKind.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <string>

namespace wavefold::assembly {

/// Named scalar registers follow the numbered ones, in one file.
enum ScalarRegister : unsigned {
  Vcc = 106,
  Ttmp = 108,
  M0 = 124,
  Exec = 126,
  FlatScratch = 128,
  SharedBase = 130,
  PrivateBase = 132,
  Scc = 134,
  ScalarRegisterCount = 136
};

/// Accumulation registers follow the vector registers.
constexpr unsigned FirstAccumulator = 256, VectorRegisterCount = 512;

/// One numbering for all registers: the scalar ones, then the vector ones.
using RegisterId = uint16_t;
constexpr unsigned FirstVectorId = ScalarRegisterCount;
constexpr unsigned RegisterIdCount = FirstVectorId + VectorRegisterCount;
std::string registerName(RegisterId Register);

struct Operand {
  enum Kinds { Scalar, Vector, Integer, Literal, Real, Absent };
  Kinds Kind = Absent;
  unsigned Register = 0;
  unsigned Words = 1;
  int64_t Value = 0;
  double RealValue = 0;
  bool LowHalf = false, HighHalf = false, Negate = false, Absolute = false, SignExtend = false;

  static Operand scalar(unsigned Register, unsigned Words) { return {Scalar, Register, Words}; }
  llvm::SmallVector<RegisterId, 4> registers() const;
};

struct Statement {
  /// Of a dual issue, it reads the first half.
  explicit Statement(llvm::StringRef Line);

  std::string Text;
  /// The mnemonic without its encoding: v_add_f32 for v_add_f32_e64_dpp and v_dual_add_f32.
  std::string Name;
  llvm::SmallVector<Operand, 4> Operands;
  /// Everything after the operands: {"offset", "4"}, {"clamp", ""}.
  llvm::SmallVector<std::pair<std::string, std::string>, 0> Modifiers;
  InstructionKind Kind;

  std::optional<llvm::StringRef> modifier(llvm::StringRef Key) const;
  bool has(llvm::StringRef Key) const { return modifier(Key).has_value(); }
  int64_t number(llvm::StringRef Key, int64_t Default = 0) const;
  /// The items of a modifier such as op_sel:[0,1]; none if it is absent.
  llvm::SmallVector<unsigned, 8> list(llvm::StringRef Key) const;
  /// Whether every modifier is among the space-separated names.
  bool hasOnly(llvm::StringRef Known) const;
};

/// Whether Word is one of the space-separated Words.
bool isAmong(llvm::StringRef Word, llvm::StringRef Words);

} // namespace wavefold::assembly

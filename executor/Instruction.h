// One machine instruction, read from the text that LLVM's disassembler prints for it. The text is
// the only description of AMDGPU operands that LLVM makes public, and it is alike in all versions.
#pragma once

#include "executor/InstructionKind.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace wavefold::executor {

class Wave;
struct Instruction;
using Behaviour = std::function<void(Wave &, const Instruction &)>;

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

/// The wait states that must pass between an earlier write of a register and an instruction.
struct WaitStateNeed {
  RegisterId Register;
  unsigned States;
  enum Causes { VectorWrite, PartialWrite, LastVectorInstruction, Transcendental } After;

  /// Says that they are missing.
  std::string str() const;
};

/// The ways by which loaded values arrive.
enum Queue { VectorQueue, LdsQueue, ScalarQueue, QueueCount };
enum Halves : uint8_t { NoHalf, LowHalf, HighHalf, BothHalves };

struct Instruction {
  std::string Text;
  /// The mnemonic without its encoding: v_add_f32 for v_add_f32_e64_dpp and v_dual_add_f32.
  std::string Name;
  llvm::SmallVector<Operand, 4> Operands;
  /// Everything after the operands: {"offset", "4"}, {"clamp", ""}.
  llvm::SmallVector<std::pair<std::string, std::string>, 0> Modifiers;
  /// The other half of a dual issue.
  std::unique_ptr<Instruction> Partner;
  /// The 16-bit field of a branch or a swizzle, which the text shows in other forms.
  uint16_t Field = 0;
  unsigned Size = 0;
  /// Where it is in its code object's image.
  uint64_t Offset = 0;
  /// Empty if the executor does not know the instruction.
  Behaviour Execute;
  InstructionKind Kind = InstructionKind::Other;

  /// How many of the first operands are written, and whether those are read as well.
  unsigned Results = 0;
  bool ReadsResults = false;
  /// The registers of the operands. Exec is last among the Writes of v_cmpx.
  llvm::SmallVector<RegisterId, 8> Reads, Writes;

  llvm::SmallVector<WaitStateNeed, 2> Needs;
  unsigned IdleStates = 0;
  bool WritesPart = false;
  /// Whether its result comes late, and whether it waits for all such results.
  bool IsTranscendental = false, AwaitsVectorResults = false;

  /// A bit for each Queue that the instruction joins.
  unsigned Queues = 0;
  Halves MovedHalves = BothHalves;
  bool Waits = false;
  /// How many instructions a wait leaves in each Queue.
  std::array<std::optional<unsigned>, QueueCount> WaitsUntil;

  static Instruction parse(llvm::StringRef Text);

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

} // namespace wavefold::executor

// One decoded machine instruction.
#pragma once

#include "isa/Statement.h"

#include <functional>
#include <memory>

namespace wavefold::executor {

using namespace assembly;

class Wave;
struct Instruction;
using Behaviour = std::function<void(Wave &, const Instruction &)>;

struct Instruction : Statement {
  explicit Instruction(llvm::StringRef Line) : Statement(Line), IsBarrier(isBarrier(Name)) {
    if (llvm::StringRef Second = Line.split("::").second; !Second.empty())
      Partner = std::make_unique<Instruction>(Second);
  }

  bool IsBarrier;
  /// The other half of a dual issue.
  std::unique_ptr<Instruction> Partner;
  /// The 16-bit field of a branch or a swizzle, which the text shows in other forms.
  uint16_t Field = 0;
  unsigned Size = 0;
  /// Where it is in its code object's image.
  uint64_t Offset = 0;
  /// Empty if the executor does not know the instruction.
  Behaviour Execute;

  /// How many of the first operands are written, and whether those are read as well.
  unsigned Results = 0;
  bool ReadsResults = false;
  /// The registers of the operands. Exec is last among the Writes of v_cmpx.
  llvm::SmallVector<RegisterId, 8> Reads, Writes;
  /// See noteOn.
  mutable llvm::SmallVector<std::shared_ptr<void>, 4> Notes;
};

} // namespace wavefold::executor

// Where each byte of a vector register comes from, in SSA machine code.
#pragma once

#include "backend-passes/machine/SdwaEditor.h"

namespace wavefold::machine {

/// A byte of a register, or zero if there is no register.
struct Byte {
  llvm::Register Of = {};
  unsigned SubRegister = 0, Index = 0;

  bool isZero() const { return !Of; }
  bool sharesRegister(Byte Other) const {
    return Of == Other.Of && SubRegister == Other.SubRegister;
  }
  llvm::MachineOperand operand() const;
};
using Bytes = std::array<Byte, 4>;

/// The bytes of \p Value as a source in its own right, apart from those known to be zero.
Bytes ownBytes(const llvm::MachineOperand &Value, const SdwaEditor &Editor);

/// The result of \p Op, if it only moves whole bytes. It sees through the instructions that do the
/// same for \p Op alone and could run at \p At, to a depth of \p Depth, and adds those to \p Inner.
std::optional<Bytes> movedBytes(const VectorOp &Op, const llvm::MachineInstr &At,
                                const SdwaEditor &Editor, unsigned Depth,
                                llvm::SmallVectorImpl<llvm::MachineInstr *> &Inner);

/// The byte or aligned word that starts at \p Word[Start], which is not zero.
Source selectAt(const Bytes &Word, unsigned Start);

} // namespace wavefold::machine

// The commutative operation of a reduction or a scan.
#pragma once

#include "lowering/WaveBuilder.h"

namespace wavefold {

/// Which rearrangements of an operation's operands keep every bit of its result.
enum class Algebra {
  Commutative, ///< Only swapping the two.
  Associative, ///< Any order.
  Idempotent,  ///< Any order, and an operand may repeat.
};

struct Combiner {
  /// Instruction::Call for an intrinsic, and 0 for a step that only shuffles.
  unsigned Opcode = 0;
  llvm::Intrinsic::ID Function = llvm::Intrinsic::not_intrinsic;
  llvm::Type *Operands = nullptr;
  llvm::FastMathFlags Flags = {};

  /// For an instruction whose first two operands it combines.
  static std::optional<Combiner> of(const llvm::Instruction &I);
  /// For select(x < y, x, y) and its relatives.
  static std::optional<Combiner> choosing(llvm::CmpInst::Predicate FirstIf,
                                          const llvm::SelectInst &Select);

  bool isSameOperation(const Combiner &Other) const {
    return Opcode == Other.Opcode && Function == Other.Function && Operands == Other.Operands;
  }
  Algebra algebra(bool ReordersFloats) const;
  /// Whether \p V changes nothing that it is combined with.
  bool isIdentity(llvm::Value *V) const;
  /// Null for floats, where LLVM cannot fold it into DPP.
  llvm::Constant *integerIdentity() const;
  /// Whether LLVM makes signalling NaNs quiet first.
  bool quiets() const;

  unsigned words() const { return (Operands->getPrimitiveSizeInBits() + 31) / 32; }
  /// Whether its instruction can read another lane itself.
  bool takesMove(const Target &GPU) const;

  llvm::Value *apply(llvm::IRBuilderBase &Builder, llvm::Value *A, llvm::Value *B) const;
};

} // namespace wavefold

// Counts the turns of a loop that halves or doubles its counter, which ScalarEvolution cannot.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace wavefold {

/// `for (m = n; m > 1; m >>= 1)`, `for (m = 1; m < n; m <<= 1)` and their kin.
class PowerLoop {
public:
  /// \p L has one block and one predecessor.
  static std::optional<PowerLoop> of(const llvm::Loop &L);

  /// A loop that ends takes at most one turn for each bit of its counter.
  unsigned maxTurns() const { return Size->getType()->getIntegerBitWidth(); }
  /// Writes the number of the last turn, counting from 0. It means nothing if the loop never ends.
  llvm::Value *lastTurn(llvm::IRBuilder<> &Builder) const;

private:
  PowerLoop(llvm::Value *Size, unsigned Shift,
            std::optional<llvm::CmpInst::Predicate> Below = std::nullopt)
      : Size(Size), Shift(Shift), Below(Below) {}

  /// The last turn is log2(Size >> Shift), or 0 if there is no such logarithm.
  llvm::Value *Size;
  unsigned Shift;
  /// How a counter that doubles must compare with Size for the loop to go on.
  std::optional<llvm::CmpInst::Predicate> Below;
};

} // namespace wavefold

// An integer as a sum of multiples of bytes. C widens bytes before it computes on them, and LLVM
// moves shifts into and out of the arithmetic; all those spellings give one sum.
#pragma once

#include "backend-passes/packed/Terms.h"

namespace wavefold {

class ByteSum {
public:
  ByteSum(Terms &Pool, int64_t Constant) : Pool(&Pool), Constant(Constant) {}
  ByteSum(Terms &Pool, const Term *Byte, bool Signed);

  ByteSum operator+(const ByteSum &Other) const;
  ByteSum operator+(int64_t Number) const { return *this + ByteSum(*Pool, Number); }
  ByteSum operator-(const ByteSum &Other) const { return *this + Other * -1; }
  ByteSum operator*(int64_t Factor) const;

  size_t size() const { return Addends.size(); }
  Interval range() const;

  /// An equal sum modulo 2^Width, with the smallest factors.
  ByteSum wrapped(unsigned Width) const;
  /// What a register of \p Width bits that holds the sum is worth, unless that wraps.
  std::optional<ByteSum> readAs(unsigned Width, bool Signed) const;
  /// The quotient by 2^Amount, rounded down.
  std::optional<ByteSum> shiftedRight(unsigned Amount) const;
  /// How many low bits are 0 in each factor.
  unsigned scale() const;

  const Term *lowByte() const;

  // These give null if no operations on bytes do it.
  /// The masks of sum >= 0 and of sum != 0.
  const Term *isNotNegative() const;
  const Term *isNotZero() const;
  const Term *magnitude() const;
  /// The nearest value that a byte can hold.
  const Term *saturated(bool Signed) const;

private:
  struct Addend {
    const Term *Byte;
    bool Signed;
    int64_t Factor;
  };

  /// The addends that \p Wanted picks, with no constant.
  ByteSum part(llvm::function_ref<bool(const Addend &)> Wanted) const;
  /// The addends with a positive factor, and the negated others.
  std::pair<ByteSum, ByteSum> sides() const;
  /// Divides the factors, which are multiples of 2^Amount, and rounds the constant down.
  ByteSum scaledDown(unsigned Amount) const;
  std::optional<ByteSum> shiftedByte(unsigned Amount) const;
  const Term *compareSides() const;

  Terms *Pool;
  /// In the order of comesBefore.
  llvm::SmallVector<Addend, 4> Addends;
  int64_t Constant = 0;
};

/// The mask of A > B, with a constant only as the second operand of the comparison.
const Term *greater(Terms &Pool, const Term *A, const Term *B, bool Signed);

} // namespace wavefold

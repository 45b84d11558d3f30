// The operations on one byte that the packed rules know, and the ranges of their results.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <algorithm>
#include <cstdint>

namespace wavefold {

/// U and S say how the operands are read. A mask is 0x00 or 0xff, and comparisons give one.
enum class ByteOp : uint8_t {
  Wire, ///< Eight bits that the function already has, or constants.
  And,
  Or,
  Xor,
  Add,
  Sub,
  Mul,
  LShr, ///< By a constant below 8, as is AShr.
  AShr,
  UAddSat,
  SAddSat,
  USubSat,
  SSubSat,
  UMin,
  SMin,
  UMax,
  SMax,
  UAverage, ///< (a + b + c) >> 1, where c is 0 or 1.
  SAverage,
  UDistance,
  SDistance,
  Equal,
  Differs,
  UGreater,
  SGreater,
  UAtLeast,
  SAtLeast,
  Select,      ///< b where the mask a is set, and otherwise c.
  NegateIf,    ///< -a where the mask b is set, and otherwise a.
  NegateIfSat, ///< The same, but -128 gives 127.
  Lookup,      ///< Byte a of a table of 16.
};

bool isCommutative(ByteOp Op);

/// All integers from Min to Max. A comparison holds if it does for each of them.
struct Interval {
  int64_t Min, Max;

  static Interval ofBits(unsigned Width, bool Signed) {
    int64_t Count = int64_t(1) << Width, First = Signed ? -Count / 2 : 0;
    return {First, First + Count - 1};
  }
  bool isIn(Interval Other) const { return Min >= Other.Min && Max <= Other.Max; }
  bool fitsByte(bool Signed) const { return isIn(ofBits(8, Signed)); }
  Interval clampedTo(Interval Limits) const {
    return {std::clamp(Min, Limits.Min, Limits.Max), std::clamp(Max, Limits.Min, Limits.Max)};
  }

  friend Interval operator+(Interval A, Interval B) { return {A.Min + B.Min, A.Max + B.Max}; }
  friend Interval operator-(Interval A, Interval B) { return {A.Min - B.Max, A.Max - B.Min}; }
  friend Interval operator*(Interval A, int64_t N) {
    return {std::min(A.Min * N, A.Max * N), std::max(A.Min * N, A.Max * N)};
  }
  friend bool operator<=(Interval A, int64_t N) { return A.Max <= N; }
  friend bool operator>=(Interval A, int64_t N) { return A.Min >= N; }
};

/// What is known of a byte. Each of the three parts holds by itself.
struct ByteRange {
  Interval Unsigned = Interval::ofBits(8, false), Signed = Interval::ofBits(8, true);
  uint8_t MayBeSet = 0xff;

  /// The low byte of any integer in \p Values.
  static ByteRange of(Interval Values);
  static ByteRange withBits(uint8_t Set, uint8_t MayBeSet);

  Interval as(bool IsSigned) const { return IsSigned ? Signed : Unsigned; }
  bool isConstant() const { return Unsigned.Min == Unsigned.Max; }
  bool isMask() const { return Signed.isIn({-1, 0}); }

  /// A byte that is in both ranges.
  ByteRange operator&(const ByteRange &Other) const;
  /// A byte that is in either.
  ByteRange operator|(const ByteRange &Other) const;
};

/// The range of the result. Not for Wire and Lookup, whose bytes come from elsewhere.
ByteRange rangeOf(ByteOp Op, const ByteRange &A, const ByteRange &B, const ByteRange &C);

} // namespace wavefold

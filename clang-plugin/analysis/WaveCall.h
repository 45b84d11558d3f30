// A call of one of HIP's shuffles or votes, with its operands by role.
#pragma once

#include "clang-plugin/analysis/Values.h"

namespace wavefold {

struct WaveCall {
  enum Operation {
    ReadLane,
    Up,
    Down,
    Xor,
    /// One answer from all lanes: __any, __all and the __reduce functions.
    Vote,
    /// A mask: __ballot and the __match functions.
    Ballot,
    Barrier
  };

  Operation Kind;
  const clang::CallExpr *Call;
  /// Each is null where the function has no such operand. Lane is a source or a distance.
  const clang::Expr *Mask = nullptr, *Value = nullptr, *Lane = nullptr, *Width = nullptr;

  bool isShuffle() const { return Kind <= Xor; }
  /// Whether HIP looks at the mask. A program's own stand-in may ignore it.
  bool usesMask() const;
  /// Whether HIP refuses the mask for its size, as it does from 6.2 on.
  bool hasNarrowMask() const;
};

std::optional<WaveCall> asWaveCall(const clang::Expr &E);

/// The same, and a call of a function that only passes its operands on to a shuffle. The shuffle
/// inside such a function, and one inside HIP's own functions, gives nothing.
std::optional<WaveCall> asUsersWaveCall(const Values &Facts, const Body &In, const clang::Expr &E);

} // namespace wavefold

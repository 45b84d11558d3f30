// The one measure by which the lane rules compare code, on the path that a full wave takes.
#pragma once

#include "isa/Cost.h"
#include <tuple>

namespace wavefold {

/// Instructions executed. What several shuffles share counts as a fraction in each.
struct Price {
  float Vector = 0, Lds = 0;

  /// No rule may raise it above stock's.
  float cost() const { return assembly::costOf(Vector, Lds); }
  /// Below that bound, fewer round trips to LDS are better, and then fewer instructions.
  bool operator<(const Price &Other) const {
    return std::tie(Lds, Vector) < std::tie(Other.Lds, Other.Vector);
  }
  Price operator+(const Price &Other) const { return {Vector + Other.Vector, Lds + Other.Lds}; }
  Price operator*(float Times) const { return {Vector * Times, Lds * Times}; }
  Price &operator+=(const Price &Other) { return *this = *this + Other; }
};

inline constexpr Price OneVector = {1, 0}, OneLds = {0, 1};

} // namespace wavefold

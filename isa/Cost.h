// Instructions by kind, and the one measure by which code is compared.
#pragma once

#include "isa/InstructionKind.h"

namespace wavefold::assembly {

/// Stands for issue time when other waves hide all latency.
template <class Count> constexpr Count costOf(Count Vector, Count LdsAndMemory) {
  return Vector + 2 * LdsAndMemory;
}

struct Cost {
  uint64_t Vector = 0, Scalar = 0, Lds = 0, Memory = 0, Branch = 0, Other = 0;
  /// They count as Scalar too.
  uint64_t Barriers = 0;
  /// In the order of InstructionKind.
  static constexpr uint64_t Cost::*Kinds[] = {&Cost::Vector, &Cost::Scalar, &Cost::Lds,
                                              &Cost::Memory, &Cost::Branch, &Cost::Other};

  uint64_t cost() const { return costOf(Vector, Lds + Memory); }
  uint64_t total() const { return Vector + Scalar + Lds + Memory + Branch + Other; }
  /// A dual issue is two instructions.
  void add(InstructionKind Kind, bool IsDual, bool IsBarrier) {
    this->*Kinds[unsigned(Kind)] += 1 + IsDual;
    Barriers += IsBarrier;
  }

  Cost &operator+=(const Cost &More) {
    for (auto Kind : Kinds)
      this->*Kind += More.*Kind;
    Barriers += More.Barriers;
    return *this;
  }
  friend Cost operator+(Cost A, const Cost &B) { return A += B; }
  friend bool operator<(const Cost &A, const Cost &B) {
    return std::pair(A.cost(), A.Scalar) < std::pair(B.cost(), B.Scalar);
  }
};

} // namespace wavefold::assembly

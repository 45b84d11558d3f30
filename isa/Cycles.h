// The two estimates by which finished code is judged. They come from Timings.def, and are no times.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace wavefold::assembly {

enum class Unit { Vector, Transcendental, Scalar, Lds, Memory, Branch, None };

struct Cycles {
  /// How long a wave takes alone.
  uint64_t Latency = 0;
  /// How long it holds each unit. A unit that several SIMDs share counts once for each.
  std::array<uint64_t, unsigned(Unit::None)> Held{};

  uint64_t of(Unit Which) const { return Held[unsigned(Which)]; }
  /// What bounds a kernel when other waves hide all latency.
  uint64_t issue() const { return *std::max_element(Held.begin(), Held.end()); }

  void add(const Cycles &More, uint64_t Times = 1) {
    Latency += More.Latency * Times;
    for (unsigned Index = 0; Index < Held.size(); ++Index)
      Held[Index] += More.Held[Index] * Times;
  }
};

/// An estimate that has risen by more than this makes code dearer.
inline constexpr double Tolerance = 0.02;
inline bool isDearer(uint64_t Before, uint64_t After) { return After > Before * (1 + Tolerance); }

} // namespace wavefold::assembly

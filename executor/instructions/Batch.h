// Evaluates a row in all lanes at once. Each row gets loops of its own, from which the compiler
// drops what that row does not use.
#pragma once

#include "executor/state/Lanes.h"
#include "executor/state/Type.h"

#include <array>
#include <type_traits>

namespace wavefold::executor {

/// What a row must know of its instruction, beyond the sources.
struct Variant {
  /// Of a comparison: the outcomes for which it holds.
  uint8_t Outcomes = 0;
  /// Of v_bitop3.
  uint8_t TruthTable = 0;
  /// Of a dot product: a bit for each source that is signed.
  uint8_t SignedSources = 0;
  bool FiniteFloat8 = false;
};

struct Inputs {
  /// The sources as integers, or the bits of float ones.
  Number A = 0, B = 0, C = 0;
  /// The sources that are floats.
  double X = 0, Y = 0, Z = 0;
  /// The width of the widest source.
  unsigned Bits = 32;
  unsigned Lane = 0;
  Variant Form = {};
  /// SCC for a scalar instruction, the carry out for a vector one.
  bool Flag = false;
};

/// A row's result. A float destination takes an integer result as its bits.
struct Output {
  template <class T> Output(T Value) : IsReal(std::is_floating_point_v<T>) {
    if constexpr (std::is_floating_point_v<T>)
      Real = Value;
    else
      Integer = Value;
  }
  uint64_t bits(Type Result, double Scale, bool Clamp) const {
    if (!IsReal)
      return Clamp ? Result.saturate(Integer) : Integer;
    return Result.fromReal(Clamp ? std::fmin(std::fmax(Real * Scale, 0), 1) : Real * Scale);
  }

  bool IsReal;
  Number Integer = 0;
  double Real = 0;
};

/// For any row, in the lanes of a mask.
struct WideBatch {
  /// One source. Its bits are extended as its type says.
  struct Column {
    std::array<uint64_t, MaxLanes> Bits;
    std::array<double, MaxLanes> Reals;
    /// The top bit if the source is signed.
    uint64_t Sign;

    Number integer(unsigned Lane) const { return Number(Bits[Lane] ^ Sign) - Sign; }
  };

  uint64_t Lanes;
  std::array<const Column *, 3> Sources;
  unsigned Bits;
  Variant Form;
  Type Result;
  double Scale;
  bool Clamp;
  /// A bit for each lane.
  uint64_t Flags;
  std::array<uint64_t, MaxLanes> Results;

  template <class Formula> static void run(WideBatch &Job) {
    auto [A, B, C] = Job.Sources;
    uint64_t Flags = 0;
    for (unsigned Lane : lanes(Job.Lanes)) {
      Inputs In = {A->integer(Lane), B->integer(Lane), C->integer(Lane), A->Reals[Lane],
                   B->Reals[Lane],   C->Reals[Lane],   Job.Bits,         Lane,
                   Job.Form};
      Job.Results[Lane] = Formula::compute(In).bits(Job.Result, Job.Scale, Job.Clamp);
      Flags |= uint64_t(In.Flag) << Lane;
    }
    Job.Flags = Flags;
  }
};

#ifdef __x86_64__
#define WAVEFOLD_VECTORISED [[gnu::target("avx2,fma")]]
inline bool canRunVectorised() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#else
#define WAVEFOLD_VECTORISED
inline bool canRunVectorised() { return true; }
#endif

/// For the common case, on the host's vector unit: values of at most 32 bits, and no modifier of
/// the result. It computes every lane, active or not.
struct WordBatch {
  /// One source, which may point straight at a register.
  struct Column {
    const uint32_t *Bits, *Floats;
    /// The top bit if the source is signed.
    uint32_t Sign;

    Number integer(unsigned Lane) const { return int64_t(Bits[Lane] ^ Sign) - Sign; }
    double real(unsigned Lane) const { return llvm::bit_cast<float>(Floats[Lane]); }
  };

  unsigned Count;
  Variant Form;
  std::array<Column, 3> Sources;
  VectorRegister Results, Flags;

  template <class Formula> WAVEFOLD_VECTORISED static void run(WordBatch &__restrict Job) {
    auto [A, B, C] = Job.Sources;
    for (size_t Lane = 0, Count = Job.Count > 32 ? 64 : 32; Lane < Count; ++Lane) {
      Inputs In = {A.integer(Lane),
                   B.integer(Lane),
                   C.integer(Lane),
                   A.real(Lane),
                   B.real(Lane),
                   C.real(Lane),
                   32,
                   unsigned(Lane),
                   Job.Form};
      Output Out = Formula::compute(In);
      float Real = Out.Real;
      Job.Results[Lane] = Out.IsReal ? llvm::bit_cast<uint32_t>(std::isnan(Real) ? NAN : Real)
                                     : uint32_t(Out.Integer);
      Job.Flags[Lane] = In.Flag;
    }
  }
};

} // namespace wavefold::executor

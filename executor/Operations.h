// What each arithmetic instruction computes for one lane, whatever its generation and encoding.
#pragma once

#include "executor/Lanes.h"
#include "executor/Type.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>
#include <type_traits>

namespace wavefold::executor {

struct Inputs {
  /// The sources as integers, or the bits of float ones.
  Number A = 0, B = 0, C = 0;
  /// The sources that are floats.
  double X = 0, Y = 0, Z = 0;
  /// The width of the widest source.
  unsigned Bits = 32;
  unsigned Lane = 0;
  /// The truth table of a comparison or of v_bitop3, the signs of a dot product, or whether
  /// 8-bit floats are finite.
  unsigned Table = 0;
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
  bool IsReal;
  Number Integer = 0;
  double Real = 0;
};

/// One source in every lane. Bits are extended as the source's type says.
struct Column {
  std::array<uint64_t, MaxLanes> Bits;
  std::array<double, MaxLanes> Reals;
  bool IsSigned;

  Number integer(unsigned Lane) const {
    return IsSigned ? Number(int64_t(Bits[Lane])) : Number(Bits[Lane]);
  }
};

/// The evaluation of a row in many lanes.
struct Batch {
  uint64_t Lanes;
  std::array<const Column *, 3> Sources;
  unsigned Bits, Table;
  Type Result;
  double Scale;
  bool Clamp;
  /// SCC before, and afterwards a bit for each lane.
  uint64_t Flags;
  std::array<uint64_t, MaxLanes> Results;

  uint64_t finish(const Output &Out) const {
    if (!Out.IsReal)
      return Clamp ? Result.saturate(Out.Integer) : Out.Integer;
    double Scaled = Out.Real * Scale;
    return Result.fromReal(Clamp ? std::fmin(std::fmax(Scaled, 0), 1) : Scaled);
  }
};

/// Each row has a loop of its own, from which the compiler drops the inputs that it does not use.
template <Output (*Compute)(Inputs &)> void computeLanes(Batch &Job) {
  auto [First, Second, Third] = Job.Sources;
  uint64_t Before = Job.Flags, After = 0;
  for (unsigned Lane : lanes(Job.Lanes)) {
    Inputs In = {First->integer(Lane),
                 Second->integer(Lane),
                 Third->integer(Lane),
                 First->Reals[Lane],
                 Second->Reals[Lane],
                 Third->Reals[Lane],
                 Job.Bits,
                 Lane,
                 Job.Table,
                 bool(Before & 1)};
    Job.Results[Lane] = Job.finish(Compute(In));
    After |= uint64_t(In.Flag) << Lane;
  }
  Job.Flags = After;
}

struct Computation {
  Output (*OneLane)(Inputs &) = nullptr;
  void (*ManyLanes)(Batch &) = nullptr;
};

enum Traits : unsigned {
  /// The scalar form sets SCC to whether the result is not 0.
  TestsResult = 1,
  /// The destination is also the last source.
  Accumulates = 2,
  /// The second operand receives Flag for each lane.
  WritesCarry = 4,
  /// No destination is printed.
  NoDestination = 8,
};

struct Row {
  /// Space-separated. "v_add_{u,i}{16,32}" stands for four names.
  const char *Names;
  Computation Compute;
  unsigned Traits = 0;
  /// The destination's type, then the sources'; the last repeats. By default, the name's suffixes.
  const char *Types = "";
};

/// The Compute member of a row: an expression over the members of Inputs.
#define COMPUTE(...)                                                                               \
  [] {                                                                                             \
    struct Local {                                                                                 \
      [[gnu::always_inline]] static Output compute(Inputs &In) {                                   \
        [[maybe_unused]] auto &[A, B, C, X, Y, Z, Bits, Lane, Table, Flag] = In;                   \
        return __VA_ARGS__;                                                                        \
      }                                                                                            \
    };                                                                                             \
    return Computation{Local::compute, computeLanes<Local::compute>};                              \
  }()

llvm::ArrayRef<Row> integerRows();
llvm::ArrayRef<Row> floatRows();
llvm::ArrayRef<Row> smallFloatRows();

/// A row, made concrete for one name.
struct Operation {
  Computation Compute;
  unsigned Traits = 0;
  unsigned Table = 0;
  llvm::SmallVector<Type, 4> Types;

  Type result() const { return Types.front(); }
  Type source(unsigned Index) const { return Types[std::min<size_t>(Index + 1, Types.size() - 1)]; }
};

std::optional<Operation> findOperation(llvm::StringRef Name);

} // namespace wavefold::executor

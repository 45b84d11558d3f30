// What each arithmetic instruction computes for one lane, whatever its generation and encoding.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <type_traits>

namespace wavefold::executor {

/// Wide enough that rows compute with whole numbers: a carry is a bit, and clamping is a range.
using Number = __int128;

struct Type {
  enum Classes { Unsigned, Signed, Float, LaneMask };
  Classes Class = Unsigned;
  unsigned Bits = 32;

  /// The low bits of Raw, extended as the type says.
  Number extend(uint64_t Raw) const {
    Raw <<= 64 - Bits;
    return Class == Signed ? Number(int64_t(Raw) >> (64 - Bits)) : Number(Raw >> (64 - Bits));
  }
  Number saturate(Number Value) const;
  double toReal(uint64_t Raw) const;
  /// Rounds to nearest, ties to even.
  uint64_t fromReal(double Value) const;
};

struct Inputs {
  /// The sources as integers, or the bits of float ones.
  Number A = 0, B = 0, C = 0;
  /// The sources that are floats.
  double X = 0, Y = 0, Z = 0;
  /// The width of the widest source.
  unsigned Bits = 32;
  unsigned Lane = 0;
  /// The truth table of a comparison or of v_bitop3, or the signs of a dot product.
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
  Output (*Compute)(Inputs &);
  unsigned Traits = 0;
  /// The destination's type, then the sources'; the last repeats. By default, the name's suffixes.
  const char *Types = "";
};

/// The Compute member of a row: an expression over the members of Inputs.
#define COMPUTE(...)                                                                               \
  [](Inputs &In) -> Output {                                                                       \
    [[maybe_unused]] auto &[A, B, C, X, Y, Z, Bits, Lane, Table, Flag] = In;                       \
    return __VA_ARGS__;                                                                            \
  }

llvm::ArrayRef<Row> integerRows();
llvm::ArrayRef<Row> floatRows();

/// A row, made concrete for one name.
struct Operation {
  Output (*Compute)(Inputs &) = nullptr;
  unsigned Traits = 0;
  unsigned Table = 0;
  llvm::SmallVector<Type, 4> Types;

  Type result() const { return Types.front(); }
  Type source(unsigned Index) const { return Types[std::min<size_t>(Index + 1, Types.size() - 1)]; }
};

std::optional<Operation> findOperation(llvm::StringRef Name);

} // namespace wavefold::executor

// What each arithmetic instruction computes for one lane, whatever its generation and encoding.
#pragma once

#include "executor/instructions/Batch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace wavefold::executor {

struct Computation {
  Output (*OneLane)(Inputs &) = nullptr;
  void (*Wide)(WideBatch &) = nullptr;
  void (*Words)(WordBatch &) = nullptr;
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
        [[maybe_unused]] auto &[A, B, C, X, Y, Z, Bits, Lane, Form, Flag] = In;                    \
        return __VA_ARGS__;                                                                        \
      }                                                                                            \
    };                                                                                             \
    return Computation{Local::compute, WideBatch::run<Local>, WordBatch::run<Local>};              \
  }()

llvm::ArrayRef<Row> integerRows();
llvm::ArrayRef<Row> floatRows();
llvm::ArrayRef<Row> smallFloatRows();

/// A row, made concrete for one name.
struct Operation {
  Computation Compute;
  unsigned Traits = 0;
  Variant Form = {};
  llvm::SmallVector<Type, 4> Types;

  Type result() const { return Types.front(); }
  Type source(unsigned Index) const { return Types[std::min<size_t>(Index + 1, Types.size() - 1)]; }
};

std::optional<Operation> findOperation(llvm::StringRef Name);

} // namespace wavefold::executor

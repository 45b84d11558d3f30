// Runs a kernel of a code object on buffers of the caller's.
#pragma once

#include "executor/loading/CodeObject.h"
#include "executor/state/Counts.h"

#include <type_traits>

namespace wavefold::executor {

struct RaceLog;

struct Dim3 {
  Dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : X(X), Y(Y), Z(Z) {}
  unsigned operator[](unsigned Axis) const { return Axis == 0 ? X : Axis == 1 ? Y : Z; }
  uint64_t volume() const { return uint64_t(X) * Y * Z; }
  /// The position of item Index, when X varies fastest.
  Dim3 position(uint64_t Index) const { return Dim3(Index % X, Index / X % Y, Index / X / Y); }
  std::string str() const;

  unsigned X, Y, Z;
};

struct Launch {
  /// As HIP launches: Grid counts blocks.
  Launch(Dim3 Grid, Dim3 Block, unsigned DynamicLds = 0)
      : Threads(Grid.X * Block.X, Grid.Y * Block.Y, Grid.Z * Block.Z), Block(Block),
        DynamicLds(DynamicLds) {}

  /// As OpenCL launches: Threads counts work-items, and the last group of an axis may be partial.
  static Launch ofThreads(Dim3 Threads, Dim3 Block) {
    Launch Result(1, Block);
    Result.Threads = Threads;
    return Result;
  }

  Dim3 Threads, Block;
  unsigned DynamicLds;
  /// Whether all blocks run together, so that they can wait for each other.
  bool IsCooperative = false;
  /// How many instructions one block may execute.
  uint64_t StepLimit = 5'000'000;
};

/// A vector is passed as a pointer to its elements, which the kernel changes in place unless the
/// vector is const. Anything else is passed by value.
struct Argument {
  template <class T>
  Argument(std::vector<T> &Buffer) : Argument(Buffer.data(), Buffer.size() * sizeof(T), Writable) {}
  template <class T>
  Argument(const std::vector<T> &Buffer)
      : Argument(Buffer.data(), Buffer.size() * sizeof(T), ReadOnly) {}
  template <class T, class = std::enable_if_t<std::is_trivially_copyable_v<T>>>
  Argument(const T &Value) : Argument(&Value, sizeof Value, ByValue) {}

  enum Kinds { Writable, ReadOnly, ByValue } Kind;
  llvm::MutableArrayRef<uint8_t> Bytes;

private:
  Argument(const void *Data, size_t Size, Kinds Kind)
      : Kind(Kind), Bytes(static_cast<uint8_t *>(const_cast<void *>(Data)), Size) {}
};

/// Fails on a launch that the runtime would refuse, an unknown instruction, an access out of
/// bounds, a trap, a missing wait, a stale scalar load, and the step limit. \p Races gets those in LDS.
llvm::Expected<Counts> run(const CodeObject &Code, llvm::StringRef KernelName, const Launch &Shape,
                           llvm::ArrayRef<Argument> Arguments, RaceLog *Races = nullptr);
struct RunOptions;
llvm::Expected<Counts> run(const CodeObject &Code, llvm::StringRef KernelName, const Launch &Shape,
                           llvm::ArrayRef<Argument> Arguments, const RunOptions &Options);

/// The instructions in a kernel's own code, whether or not they would run.
Counts staticCounts(const CodeObject &Code, const Kernel &Which);

} // namespace wavefold::executor

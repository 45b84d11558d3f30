// A random kernel: its HIP text, and what each statement means on the host.
#pragma once

#include "tests/support/Compile.h"

namespace wavefold::test {

struct HostWave;

/// One thread, at some point of the host's evaluation.
struct Thread {
  /// Another lane of the same wave.
  Thread at(unsigned OtherLane) const { return {Wave, OtherLane}; }
  /// The position in the block, as one number and as threadIdx.
  unsigned flat() const;
  Dim3 id() const;
  unsigned block() const;
  uint64_t exec() const;

  HostWave &Wave;
  unsigned Lane;
};

using Meaning = std::function<uint64_t(Thread)>;

/// An expression without side effects.
struct Value {
  uint64_t operator()(Thread T) const { return Of(T); }

  std::string Text;
  Meaning Of;
};

/// The active lanes for which Condition holds.
uint64_t ballot(Thread T, const Meaning &Condition);

/// What ds_bpermute gives: X in the lane that Source names, or 0 if that lane is inactive.
uint64_t permute(Thread T, const Meaning &X, const Meaning &Source);

struct Statement {
  enum Kinds { Assign, Branch, Loop, Exit } Kind;
  /// The value to assign, the condition, or the number of rounds.
  Meaning Operand;
  unsigned Target = 0;
  std::vector<Statement> Body = {}, Otherwise = {};
};

/// The first variables of every kernel. A thread loads those before Stored from `in`, and its
/// results are those before Salt, and Stored and Mailed.
enum Variables : unsigned {
  WordCount = 4,
  /// Never assigned, so that an expression with it can be neither constant nor uniform.
  Salt = WordCount,
  /// A thread in which it is 0 returns near the start.
  IsActive,
  /// The same in every thread.
  FirstUniform,
  SecondUniform,
  /// A word of `out` that statements store to directly.
  Stored,
  /// A word of `out` through which waves pass a value.
  Mailed,
  FirstTemporary
};

Meaning variable(unsigned Index);

struct HostWave {
  const Gpu &Target;
  llvm::ArrayRef<uint32_t> In;
  Dim3 Block;
  unsigned BlockId, FirstThread;
  uint64_t Exec = 0;
  uint64_t Exited = 0;
  /// Whether a shuffle has asked for a lane that is inactive or out of its reach.
  bool ReadsOpenLane = false;
  std::vector<std::array<uint64_t, 64>> Variables = {};
};

struct Recipe {
  unsigned Seed;
  Gpu Target;
  /// The names of the idioms to draw from.
  llvm::ArrayRef<llvm::StringRef> Idioms;
  /// Only then does LLVM fuse products.
  bool IsOptimised;
  /// One bit for each assignment to leave out. The others stay as they were.
  uint64_t Omitted = 0;
};

struct RandomKernel {
  static constexpr unsigned Blocks = 2;
  /// For each thread: the words, the salt and "is active". The two uniform words follow them all.
  static constexpr unsigned InputsPerThread = WordCount + 2;
  static constexpr unsigned OutputsPerThread = WordCount + 2;

  std::string name() const { return "k" + std::to_string(From.Seed); }
  unsigned threads() const { return Blocks * Block.volume(); }
  /// What `out` must hold. Untouched is what it starts as. \p IsOpen gets, for each word, whether its
  /// wave ReadsOpenLane.
  std::vector<uint32_t> expected(const Gpu &Target, llvm::ArrayRef<uint32_t> In, uint32_t Untouched,
                                 std::vector<bool> &IsOpen) const;

  Recipe From;
  Dim3 Block;
  std::string Text;
  std::vector<Statement> Body;
  /// Whether it multiplies floats.
  bool HasProducts = false;
  unsigned VariableCount = FirstTemporary, AssignmentCount = 0;
};

/// The same recipe gives the same kernel, until an idiom is added.
RandomKernel generateKernel(const Recipe &Wanted);

/// The names of the idioms.
std::vector<llvm::StringRef> idiomNames();

} // namespace wavefold::test

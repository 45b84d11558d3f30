// Which threads of a block may be at an expression, on this GPU.
#pragma once

#include "clang-plugin/analysis/Numbers.h"
#include "clang-plugin/analysis/Reach.h"
#include <bitset>

namespace wavefold {

/// By threadIdx.x.
using Threads = std::bitset<MaxBlockThreads>;

class Presence {
public:
  Presence(const CodeIndex &Index, const Values &Facts, const Evaluator &Counts, Guards &Conditions,
           Reach &Waves, unsigned WaveSize)
      : Index(Index), Facts(Facts), Counts(Counts), Conditions(Conditions), Waves(Waves),
        WaveSize(WaveSize) {}

  /// One set for each way in which launches and calls lead to \p E. No set is empty.
  llvm::SmallVector<Threads, 2> waysTo(const Body &In, const clang::Expr &E);
  Threads threadsAt(const Body &In, const clang::Expr &E);
  /// False where tests of the wave size, or a template's parameter, leave \p E to other GPUs.
  bool runs(const Body &In, const clang::Expr &E) { return !waysTo(In, E).empty(); }
  /// Whether thread x is lane x of its wave, modulo the wave size, as far as the file shows.
  bool wavesFollowX(const Body &In);

private:
  Threads where(const clang::Expr &Condition, bool Outcome, unsigned Depth = 0) const;
  llvm::SmallVector<Threads, 2> waysInto(const Body &In);
  llvm::SmallVector<Threads, 2> launchedThreads(const Body &Kernel);

  const CodeIndex &Index;
  const Values &Facts;
  const Evaluator &Counts;
  Guards &Conditions;
  Reach &Waves;
  unsigned WaveSize, CallDepth = 0;
  GuardFacts<Threads> Guarded{~Threads()};
  llvm::DenseMap<const Body *, llvm::SmallVector<Threads, 2>> Entries;
  llvm::DenseMap<const Body *, bool> FollowsX;
};

} // namespace wavefold

// Which waves run a piece of code: their size, and the shape of their blocks.
#pragma once

#include "clang-plugin/analysis/Guards.h"
#include "clang-plugin/analysis/Values.h"
#include "clang-plugin/shapes/ShapeEvaluator.h"
#include "llvm/ADT/SetVector.h"

namespace wavefold {

class Reach {
public:
  Reach(clang::ASTContext &Context, const CodeIndex &Index, const Values &Facts, Guards &Conditions,
        const TargetSpecificText &Specific, unsigned WaveSize)
      : Context(Context), Index(Index), Facts(Facts), Conditions(Conditions), Specific(Specific),
        WaveSize(WaveSize) {}

  /// Whether lanes 32 to 63 of a wave64 may execute \p E, given the tests around it and around
  /// the calls and launches that lead to it.
  bool highLanesRun(const Body &In, const clang::Expr &E);
  /// Whether \p Mask is a ballot whose predicate is false in all those lanes.
  bool onlyLowLanesVote(const clang::Expr &Mask) const;
  /// Whether the function numbers its threads in groups of 32, whatever the wave size.
  bool worksInHalfWaves(const Body &In);

  /// The shapes of the kernels that lead to this function: as declared, or else of each launch.
  /// A kernel of which nothing is known adds a shape that says nothing.
  llvm::ArrayRef<BlockShape> shapesOf(const Body &In) { return originsOf(In).Shapes; }
  /// Whether every launch and call that leads to this function brings all 64 lanes of a wave.
  bool runsInFullWaves(const Body &In);
  /// As in reduce<WarpSize = 32>, which the host picks on the GPUs where it is right.
  bool isInstantiatedFor(const Body &In, unsigned Size) const;
  /// By its launch bounds.
  unsigned mostThreadsOf(const clang::FunctionDecl &Kernel) const;

private:
  struct Origins {
    /// The function itself, and those that call it at any distance.
    llvm::SmallSetVector<const Body *, 2> Callers;
    llvm::SmallVector<BlockShape, 1> Shapes;
  };
  const Origins &originsOf(const Body &In);

  /// Whether \p Condition has the value \p Outcome in none of lanes 32 to 63.
  bool excludesHighLanes(const clang::Expr &Condition, bool Outcome, unsigned Depth = 0) const;
  bool highLanesEnter(const Body &In);
  bool isUnderGuard(const Body &In, const clang::Expr &E);
  std::optional<uint64_t> valueOnWave64(const clang::Expr &E) const;
  void addKernelShapes(const clang::FunctionDecl &Kernel,
                       llvm::SmallVectorImpl<BlockShape> &Shapes);

  clang::ASTContext &Context;
  const CodeIndex &Index;
  const Values &Facts;
  Guards &Conditions;
  const TargetSpecificText &Specific;
  unsigned WaveSize;
  std::optional<LaunchSites> Sites;
  llvm::DenseMap<const Body *, bool> Entered, HalfWaves;
  unsigned CallDepth = 0;
  std::map<const Body *, Origins> KnownOrigins;
  GuardFacts<bool> UnderGuard{false};
};

} // namespace wavefold

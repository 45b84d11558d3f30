// Which waves run a piece of code: their size, and the shape of their blocks.
#pragma once

#include "clang-plugin/LaunchSites.h"
#include "clang-plugin/checks/Values.h"

namespace wavefold {

class Reach {
public:
  Reach(clang::ASTContext &Context, const CodeIndex &Index, const Values &Facts,
        const TargetSpecificText &Specific, unsigned WaveSize)
      : Context(Context), Index(Index), Facts(Facts), Specific(Specific), WaveSize(WaveSize) {}

  /// Whether lanes 32 to 63 of a wave64 may execute \p E, given the tests around it and around
  /// the calls and launches that lead to it.
  bool highLanesRun(const Body &In, const clang::Expr &E);
  /// Whether \p Mask is a ballot whose predicate is false in all those lanes.
  bool onlyLowLanesVote(const clang::Expr &Mask) const;
  /// Whether the function numbers its threads in groups of 32, whatever the wave size.
  bool worksInHalfWaves(const Body &In);

  /// The shapes of the kernels that lead to this function: as declared, or else of each launch.
  /// A kernel of which nothing is known adds a shape that says nothing.
  llvm::SmallVector<BlockShape> shapesOf(const Body &In);

private:
  /// Whether \p Condition has the value \p Outcome in none of lanes 32 to 63.
  bool excludesHighLanes(const clang::Expr &Condition, bool Outcome, unsigned Depth = 0) const;
  bool highLanesEnter(const Body &In);
  bool hasWave32Parameter(const Body &In) const;
  bool isGuarded(const Body &In, const clang::Stmt &Parent, const clang::Stmt &Child);
  bool stopsHighLanes(const clang::Stmt &S) const;
  std::optional<uint64_t> valueOnWave64(const clang::Expr &E) const;
  void addKernelShapes(const clang::FunctionDecl &Kernel,
                       llvm::SmallVectorImpl<BlockShape> &Shapes);

  clang::ASTContext &Context;
  const CodeIndex &Index;
  const Values &Facts;
  const TargetSpecificText &Specific;
  unsigned WaveSize;
  std::optional<LaunchSites> Sites;
  llvm::DenseMap<const Body *, bool> Entered, HalfWaves;
  /// For each block, its statements that follow an early exit or a `case 32:`.
  llvm::DenseMap<const clang::CompoundStmt *, llvm::DenseSet<const clang::Stmt *>> Guarded;
};

} // namespace wavefold

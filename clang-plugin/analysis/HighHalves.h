// Code that reads both halves of a mask may cut it to 32 bits on purpose.
#pragma once

#include "clang-plugin/analysis/Values.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace wavefold {

class HighHalves {
public:
  HighHalves(const CodeIndex &Index, const Values &Facts) : Index(Index), Facts(Facts) {}

  /// Whether the function also reads lanes 32 to 63 of \p Mask.
  bool areRead(const Body &In, const clang::Expr &Mask);

private:
  struct Reads {
    /// Null stands for a mask that is no plain variable.
    llvm::SmallPtrSet<const clang::ValueDecl *, 2> Variables;
    bool OfSomeMask = false, ByMbcnt = false;
  };
  const Reads &readsOf(const Body &In);
  const clang::Expr *highHalfOperand(const clang::Expr &E) const;

  const CodeIndex &Index;
  const Values &Facts;
  llvm::DenseMap<const Body *, Reads> ByFunction;
};

} // namespace wavefold

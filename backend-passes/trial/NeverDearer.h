// never-dearer: a function keeps its rewrites only if its finished code is no dearer than without them.
#pragma once

#include "backend-passes/trial/Copies.h"
#include "backend-passes/trial/TrialBuild.h"
#include "lowering/Remarks.h"
#include <list>

namespace wavefold {

class NeverDearer {
public:
  /// With \p Apart, the trial is of that rule alone, and only of its registers. Without, it is of all
  /// the others.
  explicit NeverDearer(const Workshop &Shop, std::optional<Rule> Apart = std::nullopt);
  ~NeverDearer();

  /// Before the rules run on \p F.
  void remember(llvm::Function &F);
  /// Once \p F has its final form.
  void noteFinished(llvm::Function &F);
  /// Tries all the functions at risk together, and replaces those that lost.
  void settle();

private:
  struct Case;
  void tryEach(llvm::ArrayRef<Case *> Open);

  const Workshop &Shop;
  const std::optional<Rule> Apart;
  std::list<Case> Cases;
  llvm::DenseMap<const llvm::Function *, std::list<Case>::iterator> Places;
};

} // namespace wavefold

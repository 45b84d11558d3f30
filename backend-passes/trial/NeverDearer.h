// never-dearer: a function keeps its rewrites only if its finished code is no dearer than without them.
#pragma once

#include "backend-passes/trial/Copies.h"
#include "backend-passes/trial/TrialBuild.h"
#include "lowering/Remarks.h"
#include <list>

namespace wavefold {

class NeverDearer {
public:
  explicit NeverDearer(const Workshop &Shop);
  ~NeverDearer();

  /// Before any optional rule runs on \p F.
  void remember(llvm::Function &F);
  /// Once \p F has its final form.
  void noteFinished(llvm::Function &F);
  /// Tries all the functions at risk together, and replaces those that lost.
  void settle();

private:
  struct Case;
  void tryEach(llvm::ArrayRef<Case *> Open);

  const Workshop &Shop;
  std::list<Case> Cases;
  llvm::DenseMap<const llvm::Function *, std::list<Case>::iterator> Places;
};

} // namespace wavefold

// -Rpass=wavefold and -Rpass-missed=wavefold.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/DebugLoc.h"

namespace wavefold {

/// Says that a rule rewrote the code at \p Where in \p F.
void remarkRewritten(Rule Id, const llvm::Function &F, const llvm::DebugLoc &Where,
                     const llvm::Twine &What);
/// Says why a rule left the code at \p Where in \p F alone.
void remarkMissed(Rule Id, const llvm::Function &F, const llvm::DebugLoc &Where,
                  const llvm::Twine &Why);

/// Holds back the remarks on a function whose rewrites may yet be given up. Unless they are released,
/// nobody hears them.
class HeldRemarks {
public:
  explicit HeldRemarks(const llvm::Function &F);
  HeldRemarks(const HeldRemarks &) = delete;
  HeldRemarks &operator=(const HeldRemarks &) = delete;
  ~HeldRemarks();
  void forgetRewrites();

  /// Gives them as remarks on \p Owner, and holds no more.
  void release(const llvm::Function &Owner);

private:
  const llvm::Function *Held;
};

} // namespace wavefold

// Which loads may read what another wave has written during the launch. No fence refreshes the
// scalar cache, so those must stay vector loads however uniform their address becomes.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

class StaleLoads {
public:
  explicit StaleLoads(RuleContext &Context);

  /// A quick test: if it holds, no load is at risk.
  bool isEmpty() const { return Exposed.empty(); }
  /// Whether \p Load could give old data if LLVM made it scalar.
  bool contains(const llvm::LoadInst &Load) const;
  /// Whether the kernel writes that very array on a path that does not lead to \p Load.
  bool isWrittenInOtherBranch(const llvm::LoadInst &Load) const;

private:
  void findExposedLoads();
  bool mayFollow(const llvm::Instruction *Earlier, const llvm::Instruction *Later) const;
  bool isSeenByLLVM(const llvm::Instruction &Write, const llvm::LoadInst &Load) const;

  RuleContext &Context;
  llvm::SmallVector<const llvm::Instruction *> Acquires, Releases, Writes;
  llvm::SmallPtrSet<const llvm::Instruction *, 16> Exposed;
  /// Whether waves can signal to each other by other means than barriers.
  bool HasFlags = false;
};

} // namespace wavefold

// Instructions written on trial. The draft follows their bits, so a guess can be checked.
#pragma once

#include "backend-passes/bits/BitSources.h"
#include "backend-passes/bits/Cost.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/IRBuilder.h"

namespace wavefold {

class Draft : public llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> {
public:
  /// Writes in front of \p Root.
  Draft(llvm::Instruction &Root, BitSources &Sources, const llvm::UniformityInfo &Uniformity,
        const Target &GPU);
  /// Erases whatever has found no user.
  ~Draft() { rollBack(0); }

  BitSources &Sources;
  const Target &GPU;

  /// Values from outside the draft count as sources.
  Bits bitsOf(llvm::Value *V);
  /// For a value whose bits the analysis cannot follow.
  void declare(llvm::Value *V, Bits Known) { Followed[V] = std::move(Known); }
  bool isUniform(const llvm::Value *V) const;

  /// Has \p Source frozen before it is read, since it may be poison where the result is not.
  void freezeBeforeReading(llvm::Value *Source) { ToFreeze.insert(Source); }

  /// The register that holds \p B, as an i32.
  llvm::Value *wordHolding(Bit B);
  llvm::Value *perm(llvm::Value *High, llvm::Value *Low, uint32_t Selector);

  /// A point to come back to.
  size_t mark() const { return Written.size(); }
  Cost costSince(size_t Mark);
  void rollBack(size_t Mark);

private:
  const llvm::UniformityInfo &Uniformity;
  llvm::SmallVector<llvm::Instruction *> Written;
  llvm::DenseMap<const llvm::Value *, bool> WrittenIsUniform;
  llvm::SmallPtrSet<const llvm::Value *, 4> ToFreeze;
  llvm::DenseMap<const llvm::Value *, Bits> Followed;
};

} // namespace wavefold

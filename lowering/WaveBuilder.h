// Emits the wave-level and launch-level values that several rules need.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

inline constexpr llvm::Intrinsic::ID WorkItemIds[] = {llvm::Intrinsic::amdgcn_workitem_id_x,
                                                      llvm::Intrinsic::amdgcn_workitem_id_y,
                                                      llvm::Intrinsic::amdgcn_workitem_id_z};

/// The dimension whose work-item id \p V reads, if it reads one.
std::optional<unsigned> workItemDimension(const llvm::Value *V);

/// Where the launch's three 16-bit block sizes lie, by the HSA and code object 5 ABIs.
inline constexpr unsigned DispatchBlockSizeOffset = 4, HiddenBlockSizeOffset = 12;

class WaveBuilder : public llvm::IRBuilder<> {
public:
  /// Inserts before \p Before, with its source location.
  WaveBuilder(const RuleContext &Context, llvm::Instruction *Before)
      : IRBuilder(Before), Rule(Context) {}

  /// The first instruction of \p F that is no static alloca.
  static llvm::Instruction *startOf(llvm::Function &F);

  llvm::IntegerType *laneMaskType() { return getIntNTy(Rule.GPU.waveSize()); }
  /// A ballot at the wave's width.
  llvm::Value *ballot(llvm::Value *Condition,
                      llvm::ArrayRef<llvm::OperandBundleDef> Convergence = {});
  llvm::Value *readFirstLane(llvm::Value *V);

  llvm::Value *workItemId(unsigned Dimension);
  /// Loads \p Type from the launch's block sizes, starting at the size in \p Dimension.
  llvm::Value *loadLaunchSize(llvm::Type *Type, unsigned Dimension);
  /// The size of this very block, which may be a partial one.
  llvm::Value *blockSize(unsigned Dimension);

private:
  llvm::CallInst *readInput(llvm::Type *Type, llvm::Intrinsic::ID Id, const llvm::Twine &Name);
  llvm::Value *loadLaunchField(llvm::Type *Type, bool Hidden, unsigned Offset);
  bool hasHiddenArguments() const;

  const RuleContext &Rule;
};

} // namespace wavefold

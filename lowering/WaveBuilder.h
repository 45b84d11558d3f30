// Emits the wave-level and launch-level values that several rules need.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

inline constexpr llvm::Intrinsic::ID WorkItemIds[] = {llvm::Intrinsic::amdgcn_workitem_id_x,
                                                      llvm::Intrinsic::amdgcn_workitem_id_y,
                                                      llvm::Intrinsic::amdgcn_workitem_id_z};

inline constexpr llvm::Intrinsic::ID BlockIds[] = {llvm::Intrinsic::amdgcn_workgroup_id_x,
                                                   llvm::Intrinsic::amdgcn_workgroup_id_y,
                                                   llvm::Intrinsic::amdgcn_workgroup_id_z};

/// The dimension whose work-item id \p V reads, if it reads one.
std::optional<unsigned> workItemDimension(const llvm::Value *V);

// Where the launch's triples lie: in the HSA dispatch packet, and among the hidden arguments.
inline constexpr unsigned DispatchBlockSizeOffset = 4, DispatchGridSizeOffset = 12;
inline constexpr unsigned HiddenBlockCountOffset = 0, HiddenBlockSizeOffset = 12,
                          HiddenRemainderOffset = 18;

/// They came with code object 5. The dispatch packet is always there, but may lie in host memory.
bool hasHiddenArguments(const llvm::Module &M);

class WaveBuilder : public llvm::IRBuilder<> {
public:
  /// Inserts before \p Before, with its source location.
  WaveBuilder(const RuleContext &Context, llvm::Instruction *Before)
      : IRBuilder(Before), Rule(Context) {}

  /// The first instruction of \p F that is no static alloca.
  static llvm::Instruction *startOf(llvm::Function &F);

  llvm::IntegerType *laneMaskType() { return getIntNTy(Rule.GPU.waveSize()); }
  llvm::Constant *laneMask(uint64_t Lanes) {
    return llvm::ConstantInt::get(laneMaskType(), Lanes & Rule.GPU.allLanes());
  }
  /// A ballot at the wave's width.
  llvm::Value *ballot(llvm::Value *Condition,
                      llvm::ArrayRef<llvm::OperandBundleDef> Convergence = {});
  /// Whether each lane's own bit is set in \p Mask, which must be uniform.
  llvm::Value *inverseBallot(llvm::Value *Mask);
  /// A lane mask of all ones if the uniform word \p Count is 0, and of none if it is positive.
  llvm::Value *allOnesIfZero(llvm::Value *Count);
  llvm::Value *isLaneIn(uint64_t Lanes) { return inverseBallot(laneMask(Lanes)); }
  /// \p Base plus the number of bits of \p Mask below each lane's own.
  llvm::Value *countBelow(llvm::Value *Mask, llvm::Value *Base);
  llvm::CallInst *readFirstLane(llvm::Value *V);

  llvm::Value *workItemId(unsigned Dimension);
  /// Loads \p Type from the launch's block sizes, starting at the size in \p Dimension.
  llvm::Value *loadLaunchSize(llvm::Type *Type, unsigned Dimension);
  /// The size of this very block, which may be a partial one.
  llvm::Value *blockSize(unsigned Dimension);

private:
  llvm::CallInst *readInput(llvm::Type *Type, llvm::Intrinsic::ID Id, const llvm::Twine &Name);
  llvm::Value *loadLaunchField(llvm::Type *Type, bool Hidden, unsigned Offset);

  const RuleContext &Rule;
};

} // namespace wavefold

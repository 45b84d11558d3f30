#include "lowering/WaveBuilder.h"
#include "lowering/Compat.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

namespace wavefold {

constexpr char Axes[] = "xyz";

std::optional<unsigned> workItemDimension(const Value *V) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(V))
    for (auto [Dimension, Id] : enumerate(WorkItemIds))
      if (Call->getIntrinsicID() == Id)
        return Dimension;
  return std::nullopt;
}

/// Once the AMDGPU attributor has promised that a function needs no input, its callers stop
/// passing that input. This withdraws the promise from \p F and from all that may call it.
static void withdrawPromise(Function &F, StringRef Promise) {
  SmallVector<Function *> Pending = {&F};
  while (!Pending.empty()) {
    Function *Callee = Pending.pop_back_val();
    if (!Callee->hasFnAttribute(Promise))
      continue;
    Callee->removeFnAttr(Promise);
    if (!isKernel(*Callee) && Callee->hasAddressTaken())
      append_range(Pending, make_pointer_range(*F.getParent()));
    for (User *U : Callee->users())
      if (auto *Call = dyn_cast<CallBase>(U)) {
        Call->removeFnAttr(Promise);
        Pending.push_back(Call->getFunction());
      }
  }
}

Instruction *WaveBuilder::startOf(Function &F) { return compat::afterAllocas(F.getEntryBlock()); }

Value *WaveBuilder::ballot(Value *Condition, ArrayRef<OperandBundleDef> Convergence) {
  assert(Condition->getType()->isIntegerTy(1) && "a ballot takes one bit from each lane");
  Rule.F.setConvergent();
  CallInst *Ballot =
      compat::createIntrinsicCall(*this, laneMaskType(), Intrinsic::amdgcn_ballot, {Condition});
  if (Convergence.empty())
    return Ballot;
  CallInst *Controlled = CreateCall(Ballot->getCalledFunction(), {Condition}, Convergence);
  Ballot->eraseFromParent();
  return Controlled;
}

// A comparison would go through a lane mask and the vector unit.
Value *WaveBuilder::allOnesIfZero(Value *Count) {
  return CreateSExt(CreateAShr(CreateSub(Count, getInt32(1)), 31), laneMaskType());
}

Value *WaveBuilder::inverseBallot(Value *Mask) {
  assert(Mask->getType() == laneMaskType() && "the mask must have the wave's width");
  Rule.F.setConvergent();
  CallInst *Bit =
      compat::createIntrinsicCall(*this, getInt1Ty(), Intrinsic::amdgcn_inverse_ballot, {Mask});
  // LLVM 19 would let it sink out of a loop, where the mask is no longer uniform.
  Bit->setConvergent();
  return Bit;
}

Value *WaveBuilder::countBelow(Value *Mask, Value *Base) {
  Value *Low = CreateTrunc(Mask, getInt32Ty());
  Value *Count = CreateIntrinsic(getInt32Ty(), Intrinsic::amdgcn_mbcnt_lo, {Low, Base});
  if (Mask->getType()->isIntegerTy(32))
    return Count;
  Value *High = CreateTrunc(CreateLShr(Mask, 32), getInt32Ty());
  return CreateIntrinsic(getInt32Ty(), Intrinsic::amdgcn_mbcnt_hi, {High, Count});
}

CallInst *WaveBuilder::readFirstLane(Value *V) {
  Rule.F.setConvergent();
  return compat::createIntrinsicCall(*this, V->getType(), Intrinsic::amdgcn_readfirstlane, {V});
}

CallInst *WaveBuilder::readInput(Type *Type, Intrinsic::ID Id, const Twine &Name) {
  withdrawPromise(Rule.F, ("amdgpu-no-" + Name).str());
  return compat::createIntrinsicCall(*this, Type, Id);
}

Value *WaveBuilder::workItemId(unsigned Dimension) {
  unsigned Limit = Rule.Shape.idLimit(Dimension);
  if (Limit == 1)
    return getInt32(0);
  CallInst *Id =
      readInput(getInt32Ty(), WorkItemIds[Dimension], "workitem-id-" + Twine(Axes[Dimension]));
  Id->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, Limit)));
  return Id;
}

bool hasHiddenArguments(const Module &M) {
  auto *Version =
      mdconst::extract_or_null<ConstantInt>(M.getModuleFlag("amdhsa_code_object_version"));
  return Version && Version->getZExtValue() >= 500;
}

Value *WaveBuilder::loadLaunchField(Type *Type, bool Hidden, unsigned Offset) {
  PointerType *Pointer = getPtrTy(AMDGPUAS::CONSTANT_ADDRESS);
  Value *Base = Hidden ? readInput(Pointer, Intrinsic::amdgcn_implicitarg_ptr, "implicitarg-ptr")
                       : readInput(Pointer, Intrinsic::amdgcn_dispatch_ptr, "dispatch-ptr");
  LoadInst *Load = CreateAlignedLoad(Type, CreateConstInBoundsGEP1_64(getInt8Ty(), Base, Offset),
                                     commonAlignment(Align(4), Offset));
  Load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(getContext(), {}));
  return Load;
}

Value *WaveBuilder::loadLaunchSize(Type *Type, unsigned Dimension) {
  bool Hidden = hasHiddenArguments(*Rule.F.getParent());
  unsigned First = Hidden ? HiddenBlockSizeOffset : DispatchBlockSizeOffset;
  return loadLaunchField(Type, Hidden, First + 2 * Dimension);
}

Value *WaveBuilder::blockSize(unsigned Dimension) {
  unsigned Known = Rule.Shape.Size[Dimension];
  Value *Whole =
      Known ? getInt32(Known) : CreateZExt(loadLaunchSize(getInt16Ty(), Dimension), getInt32Ty());
  if (!Rule.Shape.MayBePartial || Known == 1)
    return Whole;

  Value *Block =
      readInput(getInt32Ty(), BlockIds[Dimension], "workgroup-id-" + Twine(Axes[Dimension]));
  if (hasHiddenArguments(*Rule.F.getParent())) {
    Value *WholeBlocks =
        loadLaunchField(getInt32Ty(), true, HiddenBlockCountOffset + 4 * Dimension);
    Value *Rest = loadLaunchField(getInt16Ty(), true, HiddenRemainderOffset + 2 * Dimension);
    Value *IsWhole = CreateICmpULT(Block, WholeBlocks);
    return CreateSelect(IsWhole, Whole, CreateZExt(Rest, getInt32Ty()));
  }
  Value *Grid = loadLaunchField(getInt32Ty(), false, DispatchGridSizeOffset + 4 * Dimension);
  return CreateBinaryIntrinsic(Intrinsic::umin, Whole, CreateSub(Grid, CreateMul(Block, Whole)));
}

} // namespace wavefold

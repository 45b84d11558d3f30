#include "backend-passes/waves/LaunchSize.h"

#include "lowering/WaveBuilder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// The device library asks "is my block id below the number of whole blocks?".
static bool asksWhetherBlockIsWhole(Value *Condition) {
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->getPredicate() != CmpInst::ICMP_ULT)
    return false;
  auto *Block = dyn_cast<IntrinsicInst>(Compare->getOperand(0));
  auto *Count = dyn_cast<LoadInst>(Compare->getOperand(1));
  int64_t Offset = 0;
  if (!Block || !Count ||
      !match(GetPointerBaseWithConstantOffset(Count->getPointerOperand(), Offset,
                                              Count->getDataLayout()),
             m_Intrinsic<Intrinsic::amdgcn_implicitarg_ptr>()))
    return false;
  return any_of(enumerate(BlockIds), [&](const auto &Id) {
    return Block->getIntrinsicID() == Id.value() &&
           size_t(Offset) == HiddenBlockCountOffset + 4 * Id.index();
  });
}

std::optional<unsigned> launchSizeDimension(const Value *V, const BlockShape &Shape) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->isSimple() || !Load->getType()->isIntegerTy(16) ||
      Load->getPointerAddressSpace() != AMDGPUAS::CONSTANT_ADDRESS)
    return std::nullopt;

  // It picks the size's offset or the remainder's by the answer.
  auto OffsetIfWhole = [&](Value &Index, APInt &Result) {
    Value *Condition;
    const APInt *Whole;
    if (!match(&Index, m_Select(m_Value(Condition), m_APInt(Whole), m_Value())))
      return false;
    Result = *Whole;
    return match(Condition, m_One()) || (!Shape.MayBePartial && asksWhetherBlockIsWhole(Condition));
  };
  APInt Offset(64, 0);
  const Value *Base = Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true, /*AllowInvariantGroup=*/false,
      OffsetIfWhole);

  if (match(Base, m_Intrinsic<Intrinsic::amdgcn_dispatch_ptr>()))
    Offset -= DispatchBlockSizeOffset;
  else if (match(Base, m_Intrinsic<Intrinsic::amdgcn_implicitarg_ptr>()) &&
           hasHiddenArguments(*Load->getModule()))
    Offset -= HiddenBlockSizeOffset;
  else
    return std::nullopt;
  if (Offset.uge(6) || Offset[0])
    return std::nullopt;
  return Offset.getZExtValue() / 2;
}

} // namespace wavefold

// saturate-pack: clamp16(a) & 0xffff | clamp16(b) << 16 --> v_cvt_pk_i16_i32 or _u16_u32.
#include "backend-passes/bits/BitSources.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

struct ClampedHalf {
  Value *Clamp, *Input;
  unsigned Element;
  bool Signed;
};

std::optional<ClampedHalf> matchHalf(ArrayRef<Bit> Half, BitSources &Sources) {
  if (!Half[0].hasSource() || Half[0].index() % 32)
    return std::nullopt;
  ClampedHalf Result{Sources.sourceOf(Half[0]), nullptr, Half[0].index() / 32, true};
  if (!Result.Clamp->getType()->isIntOrIntVectorTy(32) ||
      !satisfies(ArrayRef(Sources.of(Result.Clamp)).slice(Half[0].index(), 16), Half))
    return std::nullopt;

  auto Input = m_Value(Result.Input);
  auto Least = m_SpecificInt(0xffff8000), Most = m_SpecificInt(0x7fff);
  if (match(Result.Clamp, m_SMin(m_OneUse(m_SMax(Input, Least)), Most)) ||
      match(Result.Clamp, m_SMax(m_OneUse(m_SMin(Input, Most)), Least)))
    return Result;
  Result.Signed = false;
  // With a lower bound, the clamp is one v_med3 and the bound alone would cost as much.
  if (match(Result.Clamp, m_UMin(Input, m_SpecificInt(0xffff))) &&
      !match(Result.Input, m_OneUse(m_SMax(m_Value(), m_Constant()))))
    return Result;
  return std::nullopt;
}

} // namespace

void foldSaturatingPacks(RuleContext &Context) {
  if (Context.callsOf({Intrinsic::smin, Intrinsic::umin}).empty())
    return;
  BitSources Sources(Context.F);
  Sources.forEachWired([&](Instruction &Root) {
    Bits Word = Sources.of(&Root);
    if (Word.size() != 32)
      return;
    auto Low = matchHalf(ArrayRef(Word).take_front(16), Sources);
    auto High = matchHalf(ArrayRef(Word).take_back(16), Sources);
    if (!Low || !High || Low->Signed != High->Signed ||
        !compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), &Root))
      return;
    SmallVector<Instruction *> Dying = Sources.diesWith(Root);
    auto Dies = [&](Value *Clamp) {
      return all_of(Clamp->users(), [&](User *U) { return is_contained(Dying, U); });
    };
    if (!Dies(Low->Clamp) || !Dies(High->Clamp))
      return Context.missed(Root, "a clamped value has other users");

    IRBuilder<> Builder(&Root);
    auto InputOf = [&](const ClampedHalf &Half) {
      return Half.Input->getType()->isVectorTy()
                 ? Builder.CreateExtractElement(Half.Input, Half.Element)
                 : Half.Input;
    };
    Value *Pair = Builder.CreateIntrinsic(FixedVectorType::get(Builder.getInt16Ty(), 2),
                                          Low->Signed ? Intrinsic::amdgcn_cvt_pk_i16
                                                      : Intrinsic::amdgcn_cvt_pk_u16,
                                          {InputOf(*Low), InputOf(*High)});
    if (Context.mayRewrite(Root, "clamped and packed in one instruction"))
      Context.replace(Root, Builder.CreateBitCast(Pair, Root.getType()));
    RecursivelyDeleteTriviallyDeadInstructions(&Root);
  });
}

} // namespace wavefold

// rank: popcount(mask & lanes below this one) --> mbcnt(mask), and its three relatives.
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/lanes/MaskBits.h"

using namespace llvm;

namespace wavefold {
namespace {

struct RankForm {
  uint64_t (*Pattern)(unsigned Lane);
  /// Whether the bits up to and with the lane's own are counted, or subtracted.
  bool Inclusive;
  /// Whether the result is the whole mask's count less that.
  bool FromTop;
};

constexpr RankForm Forms[] = {
    {[](unsigned Lane) { return laneBit(Lane) - 1; }, false, false},
    {[](unsigned Lane) { return laneBit(Lane) * 2 - 1; }, true, false},
    {[](unsigned Lane) { return -laneBit(Lane); }, false, true},
    {[](unsigned Lane) { return -laneBit(Lane) * 2; }, true, true},
};

Value *emitRank(WaveBuilder &Builder, Value *Mask, const RankForm &Form, bool OnlyLowHalf) {
  Type *Word = Builder.getInt32Ty();
  if (OnlyLowHalf)
    Mask = Builder.CreateTrunc(Mask, Word);
  Value *Count;
  if (Form.Inclusive) {
    // Bits 0 to lane are bit 0 and the bits below the lane in mask >> 1.
    Value *First = Builder.CreateAnd(Builder.CreateTrunc(Mask, Word), 1);
    Count = Builder.countBelow(Builder.CreateLShr(Mask, 1), First);
  } else {
    Count = Builder.countBelow(Mask, Builder.getInt32(0));
  }
  if (!Form.FromTop)
    return Count;
  return Builder.CreateSub(
      Builder.CreateTrunc(Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask), Word), Count);
}

} // namespace

void rewriteRanks(RuleContext &Context) {
  SmallVector<IntrinsicInst *> Counts = Context.callsOf(Intrinsic::ctpop);
  if (Counts.empty())
    return;
  LaneTables Tables(Context);
  if (Tables.instructions().empty())
    return;
  const SureUniformity Uniformity(Context);

  for (IntrinsicInst *Count : Counts) {
    const RankForm *Form = nullptr;
    std::optional<uint64_t> Bits;
    auto View = MaskBits::find(Count->getArgOperand(0), ~0ull, Tables, [&](const MaskBits &View) {
      // The other forms do some of their work on the mask, which is free only if it is scalar.
      bool IsScalar = all_of(View.Factors, [&](Value *V) { return Uniformity.holdsFor(V); });
      return any_of(ArrayRef(Forms).take_front(IsScalar ? std::size(Forms) : 1), [&](auto &Tried) {
        Form = &Tried;
        Bits = View.follows(Tried.Pattern, Context.GPU.waveSize());
        return Bits.has_value();
      });
    });
    if (!View)
      continue;

    WaveBuilder Builder(Context, Count);
    bool OnlyLowHalf = all_of(View->Picked, [](uint64_t Picked) { return isUInt<32>(Picked); });
    Value *Rank = emitRank(Builder, View->emitMask(Builder, *Bits), *Form, OnlyLowHalf);
    if (!Context.mayRewrite(*Count, "counting the lanes with mbcnt"))
      continue;
    // Going straight to a truncated use lets mbcnt-base see an addition behind it.
    for (User *U : Count->users())
      if (isa<TruncInst>(U) && U->getType() == Rank->getType())
        Context.replace(*cast<Instruction>(U), Rank);
    Value *Resized = Builder.CreateZExtOrTrunc(Rank, Count->getType());
    Context.replace(*Count, Resized);
    Context.eraseIfUnused(Resized);
  }
}

} // namespace wavefold

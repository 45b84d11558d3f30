#include "backend-passes/blocks/LaunchTest.h"

#include "backend-passes/waves/LaunchSize.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr uint32_t OneRow = 1 << 16;

/// OneRow + blockDim.x in a block of one dimension, and at least 2 * OneRow in any other.
static Value *foldedBlockSize(RuleContext &Context, WaveBuilder &Builder) {
  if (Context.Shape.Size[0] && Context.Shape.isOneDimensional())
    return Builder.getInt32(OneRow + Context.Shape.Size[0]);
  // At the start, the loads merge with the kernel's others. The 16 bits after the three sizes are 0.
  WaveBuilder AtStart(Context, WaveBuilder::startOf(Context.F));
  Value *RowAndRows = AtStart.loadLaunchSize(Builder.getInt32Ty(), 0);
  return Builder.CreateMul(RowAndRows, AtStart.loadLaunchSize(Builder.getInt32Ty(), 2));
}

/// N, if \p Count is blockDim.x >> N.
static std::optional<unsigned> halvingsOfRow(Value *Count, const BlockShape &Shape) {
  uint64_t Halvings = 0;
  Value *Row;
  match(Count, m_ZExt(m_Value(Count)));
  if (match(Count, m_LShr(m_Value(Row), m_ConstantInt(Halvings))))
    Count = Row;
  else
    Halvings = 0;
  match(Count, m_ZExt(m_Value(Count)));
  if (Halvings > 4 || launchSizeDimension(Count, Shape) != 0u)
    return std::nullopt;
  return Halvings;
}

Value *testLaunch(RuleContext &Context, WaveBuilder &Builder, const BlockTree &Tree,
                  const TreePlan &Plan) {
  Value *Size = foldedBlockSize(Context, Builder);
  auto HasRowOf = [&](Value *Threads) {
    return Builder.CreateICmpULT(
        Builder.CreateSub(Size, Builder.CreateAdd(Threads, Builder.getInt32(OneRow))),
        Builder.getInt32(OneRow / 2));
  };
  auto BitsSetIn = [&](Value *V) { return Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, V); };
  unsigned Width = Tree.Steps.front().Width;
  if (!Tree.Count)
    return HasRowOf(Builder.getInt32(std::max(Width, Plan.Span)));

  // One bit for each count.
  uint32_t Counts = 2 * Tree.FirstCount - (Tree.FirstCount >> Plan.LastStart);
  if (std::optional<unsigned> Halvings = halvingsOfRow(Tree.Count, Context.Shape)) {
    uint32_t Rows = (Counts << *Halvings) & -Plan.Span & (OneRow - 1);
    return Builder.CreateICmpEQ(Builder.CreateAdd(Builder.CreateAnd(Size, ~Rows), BitsSetIn(Size)),
                                Builder.getInt32(OneRow + 2));
  }
  Value *Count = Builder.CreateFreeze(Tree.Count);
  Value *Flaws = Builder.CreateOr(
      Builder.CreateAnd(Count, ~APInt(Count->getType()->getIntegerBitWidth(), Counts)),
      Builder.CreateXor(BitsSetIn(Count), 1));
  Value *Threads = Builder.CreateBinaryIntrinsic(
      Intrinsic::umax,
      Builder.CreateLShr(Builder.CreateZExtOrTrunc(Count, Builder.getInt32Ty()),
                         Log2_32(Tree.FirstCount / Width)),
      Builder.getInt32(Plan.Span));
  return Builder.CreateAnd(Builder.CreateIsNull(Flaws), HasRowOf(Threads));
}

} // namespace wavefold

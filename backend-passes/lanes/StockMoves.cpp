// shuffle: a move that LLVM made of a shuffle --> that shuffle, for this rule and the others to read.
#include "backend-passes/lanes/StockMoves.h"

#include "backend-passes/lanes/Moves.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Objects built with -fgpu-rdc hold it.
constexpr StringLiteral OwnMoveAttribute = "wavefold-own-move";
constexpr Intrinsic::ID MoveIntrinsics[] = {
    Intrinsic::amdgcn_update_dpp, Intrinsic::amdgcn_mov_dpp8, Intrinsic::amdgcn_permlane16,
    Intrinsic::amdgcn_permlanex16, Intrinsic::amdgcn_ds_swizzle};

std::optional<Move> moveOfForm(MoveKind::Form Emitted, uint64_t Operand) {
  for (const MoveKind &Kind : allMoves()) {
    auto [First, Last, Period] = Kind.Parameters;
    uint64_t Parameter = Operand - Kind.Control;
    if (Kind.Emitted == Emitted && (Period ? Emitted != MoveKind::DPP16 || Operand < 0x100
                                           : Parameter >= First && Parameter <= Last))
      return Move{&Kind, Parameter};
  }
  return std::nullopt;
}

/// Only if a shuffle, which reads 0 from an inactive lane, gives all that \p Call promises.
std::optional<Move> readMove(IntrinsicInst &Call, Value *&Word) {
  uint64_t Low = 0, High = 0;
  if (match(&Call, m_Intrinsic<Intrinsic::amdgcn_update_dpp>(m_Value(), m_Value(Word),
                                                             m_ConstantInt(Low), m_SpecificInt(15),
                                                             m_SpecificInt(15), m_One())))
    return moveOfForm(MoveKind::DPP16, Low);
  if (match(&Call, m_Intrinsic<Intrinsic::amdgcn_mov_dpp8>(m_Value(Word), m_ConstantInt(Low))))
    return moveOfForm(MoveKind::DPP8, Low);
  // The offset holds an and mask, an or mask and an xor mask.
  if (match(&Call, m_Intrinsic<Intrinsic::amdgcn_ds_swizzle>(m_Value(Word), m_ConstantInt(Low))))
    return Low >> 15 ? std::nullopt
                     : moveOfForm(MoveKind::Swizzle,
                                  (Low & ~(Low >> 5) & 31) | ((Low >> 5 ^ Low >> 10) & 31) << 5);
  bool IsAcross = Call.getIntrinsicID() == Intrinsic::amdgcn_permlanex16;
  if ((!IsAcross && Call.getIntrinsicID() != Intrinsic::amdgcn_permlane16) ||
      !isa<UndefValue>(Call.getArgOperand(0)) ||
      !match(Call.getArgOperand(2), m_ConstantInt(Low)) ||
      !match(Call.getArgOperand(3), m_ConstantInt(High)) || !match(Call.getArgOperand(4), m_Zero()))
    return std::nullopt;
  Word = Call.getArgOperand(1);
  return moveOfForm(IsAcross ? MoveKind::PermlaneX16 : MoveKind::Permlane16, Make_64(High, Low));
}

} // namespace

bool markOwnMoves(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (compat::TurnsShufflesIntoMoves && is_contained(MoveIntrinsics, F.getIntrinsicID()))
      for (User *U : F.users()) {
        cast<CallInst>(U)->addFnAttr(Attribute::get(M.getContext(), OwnMoveAttribute));
        Changed = true;
      }
  return Changed;
}

// Any move but a flip is as good as the rule's.
void restoreShuffles(RuleContext &Context) {
  if (!compat::TurnsShufflesIntoMoves)
    return;
  unsigned WaveSize = Context.GPU.waveSize();
  // reduce knows the words of one value by their common address.
  DenseMap<std::tuple<BasicBlock *, unsigned, unsigned>, Value *> Addresses;
  for (IntrinsicInst *Call : Context.callsOf(MoveIntrinsics)) {
    Value *Word = nullptr;
    std::optional<Move> Made = readMove(*Call, Word);
    if (!Made || !Call->getType()->isIntegerTy(32) || Call->hasFnAttr(OwnMoveAttribute))
      continue;
    auto Flip = LaneFlip::of([&](int Lane) { return Made->source(Lane); }, WaveSize);
    if (!Flip || Context.usesWholeWaveMode())
      continue;
    WaveBuilder Builder(Context, Call);
    Value *&Address = Addresses[{Call->getParent(), Flip->Cleared, Flip->Flipped}];
    if (!Address) {
      Value *Lane = Builder.countBelow(Constant::getAllOnesValue(Builder.laneMaskType()),
                                       Builder.getInt32(0));
      Value *Kept = Builder.CreateAnd(Lane, (WaveSize - 1) & ~Flip->Cleared);
      Address = Builder.CreateShl(Builder.CreateXor(Kept, Flip->Flipped), 2);
    }
    Context.markChanged();
    Context.replace(*Call, Builder.CreateIntrinsic(Call->getType(), Intrinsic::amdgcn_ds_bpermute,
                                                   {Address, Word}));
  }
}

} // namespace wavefold

#include "backend-passes/lanes/ShuffleChoices.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

/// Whether one instruction reads \p Moved, and can take it from another lane or from an SGPR.
static bool foldsIntoUser(const Instruction &Moved) {
  if (!Moved.hasOneUse() || Moved.user_back()->getParent() != Moved.getParent())
    return false;
  const Instruction &User = *Moved.user_back();
  if (isa<BitCastInst>(User))
    return !User.getType()->isVectorTy() && foldsIntoUser(User);
  return is_contained({Instruction::Add, Instruction::And, Instruction::Or, Instruction::Xor,
                       Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                      User.getOpcode()) ||
         isa<MinMaxIntrinsic>(User) ||
         match(&User,
               m_CombineOr(m_Intrinsic<Intrinsic::maxnum>(), m_Intrinsic<Intrinsic::minnum>()));
}

ShuffleChoices::ShuffleChoices(RuleContext &Context, ArrayRef<ShuffleCall *> Shuffles,
                               const LaneTables &Tables, const LaneDemand &Demands,
                               const FullWaves &Full)
    : Context(Context), Tables(Tables), Demands(Demands) {
  MapVector<const Value *, SmallVector<ShuffleCall *, 2>> ByAddress;
  for (ShuffleCall *Shuffle : Shuffles) {
    Choices[Shuffle] = cheapestMoves(*Shuffle, Full.areCertainIn(*Shuffle->getParent()));
    ByAddress[Shuffle->address()].push_back(Shuffle);
  }
  for (const auto &SameAddress : make_second_range(ByAddress))
    judgeTogether(SameAddress);
}

/// The instructions that compute \p Address, each divided among its users.
float ShuffleChoices::shareOf(const Value *Address) {
  const auto *I = dyn_cast<Instruction>(Address);
  if (!I || !Tables.find(I) || workItemDimension(I))
    return 0;
  if (auto Known = Shares.find(I); Known != Shares.end())
    return Known->second;
  // v_add_lshl_u32 does both.
  float Total =
      !isa<CastInst>(I) && !match(I, m_Shl(m_OneUse(m_Add(m_Value(), m_Value())), m_Value()));
  for (const Value *Operand : I->operand_values())
    if (isa<Instruction>(Operand))
      Total += shareOf(Operand) / Operand->getNumUses();
  return Shares[I] = Total;
}

ShuffleChoice ShuffleChoices::cheapestMoves(const ShuffleCall &Shuffle, bool IsFull) const {
  ShuffleChoice Choice;
  Choice.Stock = Choice.Chosen = OneLds;
  Demand Lanes = Demands.of(Shuffle);
  bool IsFallback = Shuffle.hasMetadata(FallbackMetadata);
  std::optional<Permutation> Wanted = permutationOf(Shuffle, Lanes.Read, Tables, Context.GPU);
  if (!Wanted)
    return Choice;
  Choice.Plan = MovePlan::find(*Wanted, Context.GPU, IsFull);
  // The test of the source lane takes SCC, and could not leave the full wave's path.
  if (Choice.Plan && IsFallback && Choice.Plan->has(MoveKind::ReadLane))
    Choice.Plan = nullptr;
  Choice.Outcome = Choice.Plan ? ShuffleChoice::Moved : ShuffleChoice::NoSequence;
  if (!Choice.Plan)
    return Choice;
  Choice.Chosen = Choice.Plan->price(foldsIntoUser(Shuffle));
  // A fallback gains nothing elsewhere, so it must not trade LDS for vector instructions.
  if (const MovePlan *Swizzle = IsFallback && Choice.Chosen.Vector > 0
                                    ? MovePlan::findSwizzle(*Wanted, Context.GPU)
                                    : nullptr) {
    Choice.Plan = Swizzle;
    Choice.Chosen = OneLds;
  }
  if (!Lanes.Zeroed || IsFallback)
    return Choice;

  // A plan that gives 0 in those lanes saves the select that follows.
  for (auto [Lane, Source] : enumerate(*Wanted))
    if (Lanes.Zeroed & laneBit(Lane))
      Source = ReadsZero;
  if (const MovePlan *Zeroing = MovePlan::find(*Wanted, Context.GPU, IsFull);
      Zeroing && Zeroing->Cost < Choice.Plan->Cost + MovePlan::SelectCost) {
    Choice.Plan = Zeroing;
    Choice.Chosen = Zeroing->price(Shuffle.hasOneUse() && foldsIntoUser(*Shuffle.user_back()));
    Choice.Chosen.Vector -= 1;
  }
  return Choice;
}

/// Stock code computes an address once, and before any loop. It goes only if all its shuffles do.
void ShuffleChoices::judgeTogether(ArrayRef<ShuffleCall *> SameAddress) {
  const CycleInfo &Cycles = Context.analysis<CycleAnalysis>();
  bool InLoop = any_of(SameAddress, [&](auto *S) { return Cycles.getCycleDepth(S->getParent()); });
  // A constant address takes a move.
  const Value *Address = SameAddress.front()->address();
  Price Share = OneVector * (InLoop ? 0 : std::max(shareOf(Address), 1.0f) / SameAddress.size());

  float Excess = 0;
  bool AllMove = true;
  for (const ShuffleCall *Shuffle : SameAddress) {
    ShuffleChoice &Choice = Choices[Shuffle];
    Choice.Stock += Share;
    Excess += Choice.Chosen.cost() - Choice.Stock.cost();
    AllMove &= Choice.Plan != nullptr;
  }
  for (const ShuffleCall *Shuffle : SameAddress) {
    ShuffleChoice &Choice = Choices[Shuffle];
    if (Choice.Plan && (!AllMove || Excess > 0.01f) && Choice.Chosen.cost() > OneLds.cost()) {
      Choice.Plan = MovePlan::findSwizzle(
          *permutationOf(*Shuffle, Demands.of(*Shuffle).Read, Tables, Context.GPU), Context.GPU);
      Choice.Outcome = ShuffleChoice::TooCostly;
      Choice.Chosen = OneLds;
    }
    if (!Choice.Plan)
      Choice.Chosen = Choice.Stock;
  }
}

} // namespace wavefold

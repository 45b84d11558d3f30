#include "backend-passes/lanes/LaneDemand.h"

#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/Permutation.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

bool keepsZero(const Instruction &I) {
  return isa<ZExtInst, SExtInst, TruncInst, BitCastInst>(I) || I.getOpcode() == Instruction::Or ||
         (I.isShift() && isa<Constant>(I.getOperand(1)));
}

const Use *armBesideZero(const SelectInst &Select) {
  bool SignIsMoot = isa<FPMathOperator>(Select) && Select.hasNoSignedZeros();
  for (unsigned Arm : {1, 2})
    if (Value *Other = Select.getOperand(3 - Arm);
        match(Other, m_Zero()) || (SignIsMoot && match(Other, m_AnyZeroFP())))
      return &Select.getOperandUse(Arm);
  return nullptr;
}

LaneDemand::LaneDemand(const RuleContext &Context, const LaneTables &Tables)
    : Tables(Tables), GPU(Context.GPU) {
  ReversePostOrderTraversal<Function *> Order(&Context.F);
  for (BasicBlock *Block : Order) {
    LaneMask Lanes = Block->isEntryBlock() ? Tables.existingLanes() : 0;
    for (BasicBlock *Predecessor : predecessors(Block))
      Lanes |= lanesOnEdge(*Predecessor, *Block);
    MayRun[Block] = Lanes;
  }
  // Users come first, except for a loop's phis, which so far count as reading every lane.
  for (BasicBlock *Block : reverse(Order))
    for (Instruction &I : reverse(*Block)) {
      Demand Total;
      for (const Use &U : I.uses()) {
        Demand Part = through(U);
        Total.Read |= Part.Read;
        Total.Zeroed |= Part.Zeroed;
      }
      Total.Read &= MayRun[Block];
      Total.Zeroed &= MayRun[Block] & ~Total.Read;
      Demands[&I] = Total;
    }
}

Demand LaneDemand::of(const Instruction &I) const {
  auto Found = Demands.find(&I);
  return Found == Demands.end() ? Demand{Tables.existingLanes()} : Found->second;
}

LaneMask LaneDemand::lanesOnEdge(const BasicBlock &From, const BasicBlock &To) const {
  auto Found = MayRun.find(&From);
  LaneMask Lanes = Found == MayRun.end() ? Tables.existingLanes() : Found->second;
  Value *Condition;
  BasicBlock *Then, *Else;
  if (!match(From.getTerminator(), m_Br(m_Value(Condition), Then, Else)) || Then == Else)
    return Lanes;
  return Lanes & Tables.mayBe(Then == &To, Condition);
}

LaneMask LaneDemand::readAcrossLanes(const Use &U) const {
  auto *Call = cast<CallBase>(U.getUser());
  uint64_t Lane;
  if (match(Call, m_Intrinsic<Intrinsic::amdgcn_readlane>(m_Value(), m_ConstantInt(Lane))))
    return laneBit(Lane % GPU.waveSize());
  if (auto *Shuffle = dyn_cast<ShuffleCall>(Call); Shuffle && U != Shuffle->address())
    if (auto Sources = permutationOf(*Shuffle, of(*Call).Read, Tables, GPU)) {
      LaneMask Lanes = 0;
      for (int Source : *Sources)
        Lanes |= Source == ReadsAnything ? 0 : laneBit(Source);
      return Lanes;
    }
  return Tables.existingLanes();
}

Demand LaneDemand::through(const Use &U) const {
  const auto &User = *cast<Instruction>(U.getUser());
  if (isChoiceOfLaneWord(U))
    return {of(User).Read};
  if (const auto *Call = dyn_cast<CallBase>(&User);
      Call && (Call->isConvergent() || !isa<IntrinsicInst>(Call)))
    return {readAcrossLanes(U)};
  Demand Result = of(User);
  if (const auto *Phi = dyn_cast<PHINode>(&User))
    return {Result.Read & lanesOnEdge(*Phi->getIncomingBlock(U), *Phi->getParent())};
  if (const auto *Select = dyn_cast<SelectInst>(&User); Select && U.getOperandNo() > 0) {
    LaneMask Chosen = Tables.mayBe(U.getOperandNo() == 1, Select->getCondition());
    bool CanGo = armBesideZero(*Select) == &U && Tables.values(Select->getCondition());
    return {Result.Read & Chosen, CanGo ? Result.Read & ~Chosen : 0};
  }
  // Anything else that runs may fault or store, whether or not its result is read.
  if (User.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&User))
    return {MayRun.lookup(User.getParent())};
  return {Result.Read, keepsZero(User) ? Result.Zeroed : 0};
}

} // namespace wavefold

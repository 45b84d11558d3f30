#include "backend-passes/lanes/FullWave.h"

#include "backend-passes/common/KnownBitsTransfer.h"
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/machine/Fallback.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

FullWaves::FullWaves(RuleContext &Context) {
  const BlockShape &Shape = Context.Shape;
  unsigned WaveSize = Context.GPU.waveSize();
  StartFull =
      isKernel(Context.F) && !Shape.MayBePartial && !Context.mayWriteExec() &&
      (Shape.xAlignment() >= WaveSize || (Shape.threads() && Shape.threads() % WaveSize == 0));
  if (!StartFull)
    return;

  const SureUniformity Uniformity(Context);
  MayBePartial = blocksRunBySome(
      Context, [&](const BasicBlock &Block) { return Uniformity.mayDivergeAt(Block); });
}

static const InlineAsm *choiceIn(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const auto *Assembly = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Assembly && StringRef(Assembly->getAsmString()).starts_with(ChoiceTag) ? Assembly
                                                                                : nullptr;
}

bool isFullWaveTest(const Instruction &I) { return choiceIn(I); }

bool isChoiceOfLaneWord(const Use &U) {
  const InlineAsm *Choice = choiceIn(*U.getUser());
  return Choice && U.getOperandNo() < 2 * StringRef(Choice->getConstraintString()).count("=v");
}

/// The number keeps LLVM from sharing the copy between two fallbacks, after which neither could have it.
Value *FullWaveTest::pinned(Value *V, Instruction *Before, bool InSGPR) const {
  CallInst *Copy = opaqueCopy(V, Before, InSGPR, (AssemblyTag + " " + Twine(Number)).str());
  Copy->setConvergent();
  return Copy;
}

SmallVector<Value *, 4> FullWaveTest::choose(const Words &Given, unsigned Lanes, Value *Expected) {
  WaveBuilder Builder(Context, &Place);
  unsigned Count = Given.Fast.size(), WaveSize = Context.GPU.waveSize();
  std::string Class = Given.InSGPRs ? "s" : "v", Text = ChoiceTag.str();
  SmallVector<std::string> Constraints(Count, "=" + Class);
  for (unsigned Index = 0; Index < Count; ++Index)
    Constraints.push_back(utostr(Index));
  Constraints.append(Count, Class);
  SmallVector<Value *, 4> Operands = Given.Slow;
  append_range(Operands, Given.Fast);
  auto AddMask = [&](StringRef Name, Value *Mask) {
    Text += Name;
    Constraints.emplace_back("s");
    Operands.push_back(Mask);
  };
  if (Expected)
    AddMask(ExpectedOperand, Expected);
  if (Lanes < WaveSize) {
    // A lane that differs from the next in its group. Only a wave that is not full looks for one.
    uint64_t Inner = 0;
    for (unsigned Lane = 0; Lane < WaveSize; ++Lane)
      Inner |= uint64_t(Lane % Lanes != Lanes - 1) << Lane;
    Value *Exec = pinned(Builder.ballot(Builder.getTrue()), &Place, /*InSGPR=*/true);
    Value *PartialGroups =
        Builder.CreateAnd(Builder.CreateXor(Exec, Builder.CreateLShr(Exec, 1)), Inner);
    AddMask(PartialGroupsOperand,
            Expected
                ? Builder.CreateOr(PartialGroups, Builder.CreateNot(pinned(Expected, &Place, true)))
                : PartialGroups);
  }
  Constraints.emplace_back("~{scc}");

  Type *Word = Builder.getInt32Ty();
  Type *Result =
      Count == 1 ? Word : StructType::get(Builder.getContext(), SmallVector<Type *>(Count, Word));
  auto Types = to_vector(map_range(Operands, [](Value *V) { return V->getType(); }));
  // Side effects keep it out of the sequence that sets up a call, where no block can end.
  CallInst *Choice = callAssembly(Builder,
                                  InlineAsm::get(FunctionType::get(Result, Types, false), Text,
                                                 join(Constraints, ","), /*hasSideEffects=*/true),
                                  Operands);
  Choice->setConvergent();
  if (Count == 1)
    return {Choice};
  SmallVector<Value *, 4> Chosen;
  for (unsigned Index = 0; Index < Count; ++Index) {
    // LLVM takes a scalar result for uniform even if it has sunk the extraction out of a loop that
    // lanes leave at different turns.
    Value *One = Builder.CreateExtractValue(Choice, Index);
    Chosen.push_back(Given.InSGPRs ? pinned(One, &Place, /*InSGPR=*/true) : One);
  }
  return Chosen;
}

static bool isLaneSource(const Value *V) {
  return workItemDimension(V) ||
         match(V, m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>(m_Constant(), m_Constant()));
}

static bool isRepeatable(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  return I && ((transferOperands(*I) && !isa<FreezeInst>(I) && isSafeToSpeculativelyExecute(I)) ||
               match(I, m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>()));
}

bool FullWaveTest::canRecompute(Value *V, function_ref<bool(Value *)> IsAvailable, unsigned Depth) {
  constexpr unsigned MaxDepth = 10;
  if (isLaneSource(V) || isa<Constant>(V))
    return true;
  if (!isRepeatable(V))
    return IsAvailable(V);
  return Depth < MaxDepth &&
         all_of(
             cast<User>(V)->operand_values(),
             [&](Value *Operand) { return canRecompute(Operand, IsAvailable, Depth + 1); });
}

Value *FullWaveTest::recompute(Value *V) {
  if (!isLaneSource(V) && !isRepeatable(V))
    return V;
  if (Value *Known = Recomputed.lookup(V))
    return Known;
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(recompute(Operand));
  IRBuilder<>(&Place).Insert(Copy);
  if (workItemDimension(V))
    return Recomputed[V] = pinned(Copy, &Place, /*InSGPR=*/false);
  if (isLaneSource(V))
    Copy->setOperand(1, pinned(Copy->getOperand(1), Copy, /*InSGPR=*/true));
  return Recomputed[V] = Copy;
}

} // namespace wavefold

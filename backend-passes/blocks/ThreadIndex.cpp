#include "backend-passes/blocks/ThreadIndex.h"

#include "lowering/Compat.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

constexpr unsigned MaxIndexDepth = 6, MaxEnclosingBranches = 32;
/// No LDS is as large.
constexpr int64_t MaxIndex = 1 << 20;

bool isDynamicLds(const GlobalVariable &Object) {
  return Object.isDeclaration() || Object.getValueType()->isEmptyTy();
}

bool isSameLds(const GlobalVariable &A, const GlobalVariable &B) {
  return &A == &B || (isDynamicLds(A) && isDynamicLds(B));
}

bool LdsAddress::hasBaseOf(const LdsAddress &Other) const {
  return isSameLds(*Object, *Other.Object) && Shifts == Other.Shifts;
}

Constant *ThreadIndex::constantOf(Value *V) const {
  return isa<Constant>(V) ? cast<Constant>(V) : Known.lookup(V);
}

std::optional<Linear> ThreadIndex::linear(Value *V, unsigned Depth) const {
  if (!V->getType()->isIntegerTy() || V->getType()->getIntegerBitWidth() > 64 ||
      Depth == MaxIndexDepth)
    return std::nullopt;
  std::optional<Linear> Found;
  Value *A, *B;
  if (auto *Number = dyn_cast_or_null<ConstantInt>(constantOf(V))) {
    Found = {0, Number->getSExtValue()};
  } else if (workItemDimension(V) == 0u) {
    Found = {1, 0};
  } else if (isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(V)) {
    Found = linear(cast<Instruction>(V)->getOperand(0), Depth + 1);
  } else if (match(V, m_BinOp(m_Value(A), m_Value(B)))) {
    std::optional<Linear> X = linear(A, Depth + 1), Y = X ? linear(B, Depth + 1) : std::nullopt;
    if (!X || !Y)
      return std::nullopt;
    if (match(V, m_AddLike(m_Value(), m_Value())))
      Found = {X->Scale + Y->Scale, X->Offset + Y->Offset};
    else if (isa<MulOperator>(V) && !Y->Scale)
      Found = {X->Scale * Y->Offset, X->Offset * Y->Offset};
    else if (isa<ShlOperator>(V) && !Y->Scale && Y->Offset < 16)
      Found = {X->Scale << Y->Offset, X->Offset << Y->Offset};
  }
  int64_t Most = std::min(MaxIndex, maxIntN(V->getType()->getIntegerBitWidth()));
  if (!Found || Found->Offset < 0 || Found->Offset > Most ||
      Found->Scale * (MaxBlockThreads - 1) + Found->Offset > Most)
    return std::nullopt;
  return Found;
}

std::optional<ThreadTest> ThreadIndex::test(Value *Condition) const {
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  std::optional<Linear> A = Compare ? linear(Compare->getOperand(0)) : std::nullopt;
  std::optional<Linear> B = A ? linear(Compare->getOperand(1)) : std::nullopt;
  if (!A || !B || A->Scale == B->Scale || (Compare->isEquality() && A->Offset != B->Offset))
    return std::nullopt;
  auto Holds = [&](unsigned Thread) {
    return ICmpInst::compare(APInt(64, A->Scale * Thread + A->Offset),
                             APInt(64, B->Scale * Thread + B->Offset), Compare->getPredicate());
  };
  auto Threads = seq(MaxBlockThreads);
  auto Change = partition_point(Threads, [&](unsigned Each) { return Holds(Each) == Holds(0); });
  return ThreadTest{unsigned(Change - Threads.begin()), Holds(0)};
}

void ThreadIndex::addIndex(LdsAddress &Sum, Value *Index, int64_t Scale, unsigned Depth) const {
  Value *A, *B;
  if (std::optional<Linear> Part = linear(Index)) {
    Sum.At = {Sum.At.Scale + Part->Scale * Scale, Sum.At.Offset + Part->Offset * Scale};
  } else if (Depth < MaxIndexDepth && Index->getType()->isIntegerTy(32) &&
             match(Index, m_AddLike(m_Value(A), m_Value(B)))) {
    addIndex(Sum, A, Scale, Depth + 1);
    addIndex(Sum, B, Scale, Depth + 1);
  } else {
    Sum.Shifts.emplace_back(Index, Scale);
  }
}

std::optional<LdsAddress> ThreadIndex::address(Value *Pointer) const {
  if (!Pointer->getType()->isPointerTy() ||
      Pointer->getType()->getPointerAddressSpace() != AMDGPUAS::LOCAL_ADDRESS)
    return std::nullopt;
  SmallVector<GEPOperator *, 4> Steps;
  for (; isa<GEPOperator>(Pointer) && Steps.size() < MaxIndexDepth;
       Pointer = Steps.back()->getPointerOperand())
    Steps.push_back(cast<GEPOperator>(Pointer));
  LdsAddress Sum;
  if (Sum.Object = dyn_cast<GlobalVariable>(Pointer); !Sum.Object)
    return std::nullopt;
  for (GEPOperator *Step : reverse(Steps)) {
    compat::VariableOffsets Variables;
    APInt Bytes(32, 0);
    if (!Step->collectOffset(Sum.Object->getDataLayout(), 32, Variables, Bytes))
      return std::nullopt;
    Sum.At.Offset += Bytes.getSExtValue();
    for (auto &[Index, Scale] : Variables)
      addIndex(Sum, Index, Scale.getSExtValue());
  }
  if (Sum.At.Scale < 0 || Sum.At.Scale > MaxIndex || std::abs(Sum.At.Offset) > MaxIndex)
    return std::nullopt;
  return Sum;
}

unsigned ThreadIndex::limitIf(Value *Condition, bool Holds, unsigned Depth) const {
  if (std::optional<ThreadTest> Test = test(Condition))
    return Test->HoldsBelow == Holds ? Test->Limit : MaxBlockThreads;
  Value *A, *B;
  if (Depth < MaxIndexDepth && (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
                                      : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))))
    return std::min(limitIf(A, Holds, Depth + 1), limitIf(B, Holds, Depth + 1));
  return MaxBlockThreads;
}

unsigned ThreadIndex::limitIn(const BasicBlock &Block, const DominatorTree &Dominators) const {
  unsigned Limit = MaxBlockThreads, Steps = 0;
  for (const DomTreeNode *Node = Dominators.getNode(&Block); Node && Steps++ < MaxEnclosingBranches;
       Node = Node->getIDom()) {
    BasicBlock *From = Node->getBlock()->getSinglePredecessor(), *Then, *Else;
    if (Value *Condition;
        From && match(From->getTerminator(), m_Br(m_Value(Condition), Then, Else)))
      Limit = std::min(Limit, limitIf(Condition, Then == Node->getBlock()));
  }
  return Limit;
}

} // namespace wavefold

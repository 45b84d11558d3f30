// wave-atomic: atomic(one address, each lane's value) --> a reduction or a scan, and one atomic.
// LLVM does the same with a loop of one turn for each active lane, which is cheaper only for a few.
#include "backend-passes/common/ColdSide.h"
#include "backend-passes/common/Uniformity.h"
#include "backend-passes/lanes/FullWave.h"
#include "backend-passes/lanes/reduce/WaveProgram.h"
#include "lowering/OpaqueCopy.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// From this many active lanes, for each word of the value, the moves beat the loop by both estimates.
constexpr unsigned LanesWorthMoves = 8;

std::optional<Combiner> combinerOf(const AtomicRMWInst &Atomic) {
  Type *Of = Atomic.getType();
  if (!Of->isIntegerTy(32) && !Of->isIntegerTy(64) && !Of->isFloatTy() && !Of->isDoubleTy())
    return std::nullopt;
  auto Plain = [&](unsigned Opcode) { return Combiner{Opcode, Intrinsic::not_intrinsic, Of}; };
  auto Called = [&](Intrinsic::ID Id) { return Combiner{Instruction::Call, Id, Of}; };
  switch (Atomic.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Plain(Instruction::Add);
  case AtomicRMWInst::FAdd:
    return Plain(Instruction::FAdd);
  case AtomicRMWInst::And:
    return Plain(Instruction::And);
  case AtomicRMWInst::Or:
    return Plain(Instruction::Or);
  case AtomicRMWInst::Xor:
    return Plain(Instruction::Xor);
  case AtomicRMWInst::Max:
    return Called(Intrinsic::smax);
  case AtomicRMWInst::Min:
    return Called(Intrinsic::smin);
  case AtomicRMWInst::UMax:
    return Called(Intrinsic::umax);
  case AtomicRMWInst::UMin:
    return Called(Intrinsic::umin);
  default:
    return std::nullopt;
  }
}

bool followsFromIds(const Value *V, unsigned Depth = 0) {
  if (workItemDimension(V) || match(V, m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>()) ||
      match(V, m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>()))
    return true;
  return Depth < 4 && isa<BinaryOperator, CastInst, FreezeInst>(V) &&
         any_of(
             cast<User>(V)->operand_values(),
             [&](const Value *Operand) { return followsFromIds(Operand, Depth + 1); });
}

/// A guess, on which only the cost depends: `if (lane == 0)` and its like.
bool picksFewLanes(Value *Condition, bool Holds, unsigned Depth = 0) {
  Value *A, *B;
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))
    return Depth < 4 && (picksFewLanes(A, Holds, Depth + 1) || picksFewLanes(B, Holds, Depth + 1));
  if (const APInt *Mask;
      match(Condition, m_Intrinsic<Intrinsic::amdgcn_inverse_ballot>(m_APInt(Mask))))
    return (Holds ? *Mask : ~*Mask).popcount() < LanesWorthMoves;
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || none_of(Compare->operand_values(), [](Value *V) { return followsFromIds(V); }))
    return false;
  CmpInst::Predicate Test = Holds ? Compare->getPredicate() : Compare->getInversePredicate();
  const APInt *Limit;
  return Test == CmpInst::ICMP_EQ ||
         (ICmpInst::isLT(Test) && match(Compare->getOperand(1), m_APInt(Limit)) &&
          Limit->ule(LanesWorthMoves));
}

bool isRunByFewLanes(const BasicBlock &Block, const DominatorTree &Dominators) {
  unsigned Steps = 0;
  for (const DomTreeNode *Node = Dominators.getNode(&Block); Node && Steps++ < 32;
       Node = Node->getIDom()) {
    BasicBlock *From = Node->getBlock()->getSinglePredecessor(), *Then, *Else;
    if (Value *Condition; From &&
                          match(From->getTerminator(), m_Br(m_Value(Condition), Then, Else)) &&
                          picksFewLanes(Condition, Then == Node->getBlock()))
      return true;
  }
  return false;
}

class AtomicCombiner {
public:
  AtomicCombiner(RuleContext &Context, AtomicRMWInst &Atomic, const Combiner &Operation,
                 bool IsFull)
      : Context(Context), Atomic(Atomic), Operation(Operation), IsFull(IsFull),
        HasResult(!Atomic.use_empty()), Lanes(Context.GPU.waveSize()) {}

  bool plan() {
    std::vector<LaneStep> Scan;
    for (unsigned Distance = 1; Distance < Lanes; Distance *= 2)
      Scan.push_back({shiftedUp(Distance), laneBit(Distance) - 1});
    Program = WaveProgram::find(Scan, HasResult ? Context.GPU.allLanes() : laneBit(Lanes - 1),
                                Operation, Operation.algebra(/*ReordersFloats=*/true), Context.GPU,
                                /*MaySwap=*/false);
    if (HasResult && !hasInverse())
      Shift = MovePlan::find(shiftedUp(1), Context.GPU, /*MaySwap=*/false);
    return Program && (!HasResult || hasInverse() || Shift);
  }

  void rewrite() {
    WaveBuilder Builder(Context, &Atomic);
    Value *Own = Builder.CreateFreeze(Atomic.getValOperand());
    Sums Wave = IsFull ? byMoves(Builder, Own) : byCheapest(Builder, Own);

    Builder.SetInsertPoint(&Atomic);
    Value *IsLast = Builder.inverseBallot(Wave.LastBit);
    BasicBlock *Head = Atomic.getParent();
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(IsLast, &Atomic, /*Unreachable=*/false));
    auto *One = cast<AtomicRMWInst>(Atomic.clone());
    One->setOperand(AtomicRMWInst::getPointerOperandIndex(), hiddenAddress(Builder));
    One->setOperand(1, Wave.Total);
    Builder.Insert(One);
    if (HasResult) {
      Builder.SetInsertPoint(&Atomic);
      PHINode *Loaded = Builder.CreatePHI(One->getType(), 2);
      Loaded->addIncoming(One, One->getParent());
      Loaded->addIncoming(PoisonValue::get(One->getType()), Head);
      Value *Start = readLane(Builder, Loaded, Wave.LastLane);
      Atomic.replaceAllUsesWith(Atomic.getOperation() == AtomicRMWInst::Sub
                                    ? Builder.CreateSub(Start, Wave.Below)
                                    : Operation.apply(Builder, Start, Wave.Below));
    }
    Atomic.eraseFromParent();
  }

private:
  /// In the last active lane, the sum of all. If the result is used, the sum of those below each lane.
  struct Sums {
    Value *Total = nullptr, *Below = nullptr;
    /// That lane, and its mask.
    Value *LastLane = nullptr, *LastBit = nullptr;
  };

  bool hasInverse() const {
    return Operation.Opcode == Instruction::Add || Operation.Opcode == Instruction::Xor;
  }

  Constant *identity() const {
    Constant *Integer = Operation.integerIdentity();
    return Integer ? Integer : ConstantFP::getNegativeZero(Operation.Operands);
  }

  Permutation shiftedUp(unsigned Distance) const {
    Permutation Sources;
    for (auto [Lane, Source] : enumerate(Sources))
      Source = Lane >= Distance && Lane < Lanes ? int(Lane - Distance) : ReadsAnything;
    return Sources;
  }

  static Value *bitOf(WaveBuilder &Builder, Value *Lane) {
    return Builder.CreateShl(Builder.laneMask(1), Lane);
  }

  static Value *readLane(WaveBuilder &Builder, Value *X, Value *Lane) {
    return moveWords(Builder, X, [&](Value *Word, unsigned) {
      return Builder.CreateIntrinsic(Word->getType(), Intrinsic::amdgcn_readlane, {Word, Lane});
    });
  }

  /// With \p Active, in whole-wave mode: the inactive lanes take part too, with the identity.
  Sums byMoves(WaveBuilder &Builder, Value *Own, Value *Active = nullptr) const {
    bool AreAllActive = !Active;
    auto ToActiveLanes = [&](Value *X) {
      return AreAllActive ? X : moveWords(Builder, X, [&](Value *Word, unsigned) {
        return Builder.CreateIntrinsic(Word->getType(), Intrinsic::amdgcn_strict_wwm, {Word});
      });
    };
    Value *Input = AreAllActive ? Own : moveWords(Builder, Own, [&](Value *Word, unsigned Index) {
      Value *Other = wordOf(Builder, identity(), Index);
      return Builder.CreateIntrinsic(Word->getType(), Intrinsic::amdgcn_set_inactive,
                                     {Word, Other});
    });
    ProgramRun Run = {*Program, Operation, Atomic.getDebugLoc(), Input};
    emitSideBySide(Builder, Context.GPU, Run);
    Sums Found = {Run.X, nullptr};
    Value *Last = Builder.laneMask(Lanes - 1);
    if (!AreAllActive) {
      Found.Total = ToActiveLanes(readLane(Builder, Run.X, Builder.getInt32(Lanes - 1)));
      Last = Builder.CreateXor(
          Builder.CreateBinaryIntrinsic(Intrinsic::ctlz, Active, Builder.getTrue()), Last);
    }
    Found.LastLane = Builder.CreateTrunc(Last, Builder.getInt32Ty());
    Found.LastBit = bitOf(Builder, Last);
    if (Shift) {
      Value *Moved = moveWords(Builder, Run.X, [&](Value *Word, unsigned) {
        return Shift->emit(Builder, Word, /*IsFull=*/true);
      });
      Found.Below = Builder.CreateSelect(Builder.isLaneIn(1), identity(), ToActiveLanes(Moved));
    } else if (HasResult) {
      Found.Below = Operation.Opcode == Instruction::Add
                        ? Builder.CreateSub(ToActiveLanes(Run.X), Own)
                        : Builder.CreateXor(ToActiveLanes(Run.X), Own);
    }
    return Found;
  }

  /// The builder stands at the end of a block that has one successor.
  Sums byLoop(WaveBuilder &Builder, Value *Own) const {
    markColdSide(Builder);
    Value *Active = Builder.ballot(Builder.getTrue());
    BasicBlock *Head = Builder.GetInsertBlock(),
               *Turn = Head->splitBasicBlock(Builder.GetInsertPoint());
    Builder.SetInsertPoint(Turn->getTerminator());
    auto Carry = [&](Value *Start) {
      PHINode *Phi = Builder.CreatePHI(Start->getType(), 2);
      Phi->addIncoming(Start, Head);
      return Phi;
    };
    PHINode *Left = Carry(Active), *Total = Carry(identity());
    PHINode *Below = HasResult ? Carry(PoisonValue::get(Own->getType())) : nullptr;
    Value *First = Builder.CreateBinaryIntrinsic(Intrinsic::cttz, Left, Builder.getTrue());
    Value *Lane = Builder.CreateTrunc(First, Builder.getInt32Ty());
    Sums Next = {Operation.apply(Builder, Total, readLane(Builder, Own, Lane)), nullptr, Lane,
                 bitOf(Builder, First)};
    Total->addIncoming(Next.Total, Turn);
    if (Below) {
      Next.Below = moveWords(Builder, Total, [&](Value *Word, unsigned Index) {
        return Builder.CreateIntrinsic(Word->getType(), Intrinsic::amdgcn_writelane,
                                       {Word, Lane, wordOf(Builder, Below, Index)});
      });
      Below->addIncoming(Next.Below, Turn);
    }
    Value *Rest = Builder.CreateAnd(Left, Builder.CreateNot(Next.LastBit));
    Left->addIncoming(Rest, Turn);
    Instruction *Old = Turn->getTerminator();
    Builder.CreateCondBr(Builder.CreateIsNotNull(Rest), Turn, Old->getSuccessor(0));
    Old->eraseFromParent();
    Builder.SetInsertPoint(Turn);
    return Next;
  }

  /// Leaves the builder where the two sides meet.
  Sums either(WaveBuilder &Builder, Value *Condition, function_ref<Sums()> Then,
              function_ref<Sums()> Else) const {
    Instruction *Next = &*Builder.GetInsertPoint();
    std::array<Instruction *, 2> Ends;
    SplitBlockAndInsertIfThenElse(Condition, Next, &Ends[0], &Ends[1]);
    SmallVector<std::pair<Sums, BasicBlock *>, 2> Sides;
    for (auto [End, Side] : zip(Ends, std::array{Then, Else})) {
      Builder.SetInsertPoint(End);
      Sums Found = Side();
      Sides.emplace_back(Found, Builder.GetInsertBlock());
    }
    Builder.SetInsertPoint(Next);
    auto Join = [&](Value *Sums::*Part) {
      PHINode *Phi = Builder.CreatePHI((Sides.front().first.*Part)->getType(), 2);
      for (auto &[Found, From] : Sides)
        Phi->addIncoming(Found.*Part, From);
      return Phi;
    };
    return {Join(&Sums::Total), HasResult ? Join(&Sums::Below) : nullptr, Join(&Sums::LastLane),
            Join(&Sums::LastBit)};
  }

  Sums byCheapest(WaveBuilder &Builder, Value *Own) const {
    // Each side reads exec anew, which spares the others a copy.
    auto Active = [&] { return Builder.ballot(Builder.getTrue()); };
    Value *Count = Builder.CreateTrunc(Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Active()),
                                       Builder.getInt32Ty());
    auto InMany = [&] {
      return either(
          Builder, Builder.CreateICmpEQ(Count, Builder.getInt32(Lanes)),
          [&] { return byMoves(Builder, Own); },
          [&] {
            markColdSide(Builder);
            return byMoves(Builder, Own, Active());
          });
    };
    // The test for few lanes goes first, as they have the least to gain.
    return either(
        Builder,
        Builder.CreateICmpULT(Count, Builder.getInt32(LanesWorthMoves * Operation.words())),
        [&] { return byLoop(Builder, Own); }, InMany);
  }

  /// LLVM would combine the lanes once more if it saw that the address is uniform.
  Value *hiddenAddress(WaveBuilder &Builder) const {
    Value *Pointer = Atomic.getPointerOperand();
    CallInst *Zero = opaqueCopy(Builder.getInt32(0), &*Builder.GetInsertPoint());
    Zero->setConvergent();
    return Builder.CreatePtrAdd(
        Pointer, Builder.CreateZExt(Zero, Atomic.getDataLayout().getIndexType(Pointer->getType())));
  }

  RuleContext &Context;
  AtomicRMWInst &Atomic;
  Combiner Operation;
  bool IsFull, HasResult;
  unsigned Lanes;
  std::optional<WaveProgram> Program;
  const MovePlan *Shift = nullptr;
};

/// Empty if nothing stands in the way.
StringRef obstacleTo(const AtomicRMWInst &Atomic, RuleContext &Context) {
  if (Atomic.isFloatingPointOperation() && !Context.F.hasFnAttribute(ReorderFloatsAttribute))
    return "floats keep their order without reorder-floats";
  if (!isKernel(Context.F))
    return "its function is not inlined";
  if (Context.maxThreads() < 2 * LanesWorthMoves ||
      isRunByFewLanes(*Atomic.getParent(), Context.analysis<DominatorTreeAnalysis>()))
    return "few lanes run it";
  return "";
}

} // namespace

void combineAtomics(RuleContext &Context) {
  SmallVector<std::pair<AtomicRMWInst *, Combiner>> Atomics;
  for (Instruction &I : instructions(Context.F))
    if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
        Atomic && !Atomic->isVolatile() && !isa<Constant>(Atomic->getValOperand()) &&
        is_contained({AMDGPUAS::GLOBAL_ADDRESS, AMDGPUAS::LOCAL_ADDRESS},
                     Atomic->getPointerAddressSpace()))
      if (std::optional<Combiner> Operation = combinerOf(*Atomic))
        Atomics.emplace_back(Atomic, *Operation);
  if (Atomics.empty())
    return;

  const SureUniformity Uniformity(Context);
  const FullWaves Full(Context);
  bool SetsExec = Context.usesWholeWaveMode() || Context.mayWriteExec();
  std::vector<AtomicCombiner> Planned;
  for (auto &[Atomic, Operation] : Atomics) {
    // LLVM multiplies a uniform value by the number of lanes.
    if (!Uniformity.holdsFor(Atomic->getPointerOperand()) ||
        leavesLoop(Atomic->getPointerOperand(), *Atomic, Context.analysis<CycleAnalysis>()) ||
        Uniformity.holdsFor(Atomic->getValOperand()))
      continue;
    AtomicCombiner Writer(Context, *Atomic, Operation, Full.areCertainIn(*Atomic->getParent()));
    StringRef Why = SetsExec ? "the function sets exec itself" : obstacleTo(*Atomic, Context);
    if (Why.empty() && !Writer.plan())
      Why = "this GPU lacks the moves";
    if (!Why.empty())
      Context.missed(*Atomic, "the lanes are combined one by one: " + Why);
    else if (Context.mayRewrite(*Atomic, "combining the lanes of this atomic with moves"))
      Planned.push_back(std::move(Writer));
  }
  for (AtomicCombiner &Writer : Planned)
    Writer.rewrite();
}

} // namespace wavefold

// Writes a WaveProgram as IR.
#include "backend-passes/lanes/reduce/WaveProgram.h"
#include "lowering/Compat.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace wavefold {

Value *wordOf(IRBuilderBase &Builder, Value *X, unsigned Index) {
  Type *Word = Builder.getInt32Ty();
  unsigned Bits = X->getType()->getPrimitiveSizeInBits();
  assert((Bits == 16 || Bits == 32 || Bits == 64) && "a reduction has one or two words");
  if (Bits == 64)
    return Builder.CreateExtractElement(Builder.CreateBitCast(X, FixedVectorType::get(Word, 2)),
                                        Index);
  if (Bits == 16)
    X = Builder.CreateInsertElement(UndefValue::get(FixedVectorType::get(Builder.getInt16Ty(), 2)),
                                    Builder.CreateBitCast(X, Builder.getInt16Ty()), uint64_t(0));
  return Builder.CreateBitCast(X, Word);
}

Value *moveWords(IRBuilderBase &Builder, Value *X, function_ref<Value *(Value *, unsigned)> Move) {
  unsigned Bits = X->getType()->getPrimitiveSizeInBits();
  Value *Moved = Move(wordOf(Builder, X, 0), 0);
  if (Bits == 16)
    Moved = Builder.CreateTrunc(Moved, Builder.getInt16Ty());
  if (Bits == 64) {
    Moved = Builder.CreateInsertElement(FixedVectorType::get(Builder.getInt32Ty(), 2), Moved,
                                        uint64_t(0));
    Moved = Builder.CreateInsertElement(Moved, Move(wordOf(Builder, X, 1), 1), 1);
  }
  return Builder.CreateBitCast(Moved, X->getType());
}

/// Trades the upper part of \p First for the lower part of \p Second.
static std::pair<Value *, Value *> tradeParts(WaveBuilder &Builder, Value *First, Value *Second,
                                              unsigned Distance) {
  std::array<Value *, 2> Swaps;
  Value *Lower = moveWords(Builder, First, [&](Value *Word, unsigned Index) {
    Value *Other = Second == First ? Word : wordOf(Builder, Second, Index);
    Swaps[Index] = Builder.CreateIntrinsic(compat::permlaneSwap(Distance), {},
                                           {Word, Other, Builder.getFalse(), Builder.getFalse()});
    return Builder.CreateExtractValue(Swaps[Index], 0);
  });
  Value *Upper = moveWords(Builder, First, [&](Value *, unsigned Index) {
    return Builder.CreateExtractValue(Swaps[Index], 1);
  });
  return {Lower, Upper};
}

/// Swapped with a copy of itself, a register gives both partners both operands.
static Value *combineBySwap(WaveBuilder &Builder, const Combiner &Operation, Value *First,
                            Value *Second, unsigned Distance) {
  auto [Lower, Upper] = tradeParts(Builder, First, Second, Distance);
  return Operation.apply(Builder, Lower, Upper);
}

static Value *fetch(WaveBuilder &Builder, const WaveProgram::Instruction &Next, Value *X,
                    Value *Lane = nullptr) {
  return moveWords(Builder, X, [&](Value *Word, unsigned) -> Value * {
    if (Next.Plan)
      return Next.Plan->emit(Builder, Word, /*IsFull=*/true);
    if (!Lane)
      Lane = Builder.countBelow(Builder.laneMask(~0ull), Builder.getInt32(0));
    Value *Address = Builder.CreateXor(Builder.CreateShl(Lane, 2), Next.Distance * 4);
    CallInst *Shuffle = compat::createIntrinsicCall(Builder, Word->getType(),
                                                    Intrinsic::amdgcn_ds_bpermute, {Address, Word});
    Shuffle->setMetadata(ReductionMetadata, MDNode::get(Builder.getContext(), {}));
    return Shuffle;
  });
}

/// The kept lanes get the identity from a DPP move's old operand, and LLVM folds all that into one.
static Value *fetchOrIdentity(WaveBuilder &Builder, const Target &GPU,
                              const WaveProgram::Instruction &Next, Value *X, Constant *Identity) {
  Move Last = Next.Plan->Layers.front().Chosen;
  if (!maskFor(Next, Last, GPU)) {
    Last = dppInPlace();
    X = fetch(Builder, Next, X);
  }
  std::optional<WriteMask> Written = maskFor(Next, Last, GPU);
  if (!Written)
    return Builder.CreateSelect(Builder.isLaneIn(Next.Kept), Identity, X);
  return moveWords(Builder, X, [&](Value *Word, unsigned Index) {
    Value *Old = X->getType()->isIntegerTy(16) ? Builder.CreateZExt(Identity, Word->getType())
                                               : wordOf(Builder, Identity, Index);
    return Builder.CreateIntrinsic(
        Word->getType(), Intrinsic::amdgcn_update_dpp,
        {Old, Word, Builder.getInt32(Last.Kind->Control + Last.Parameter),
         Builder.getInt32(Written->Rows), Builder.getInt32(Written->Banks),
         /*bound_ctrl=*/Builder.getFalse()});
  });
}

static Value *emitStep(WaveBuilder &Builder, const Target &GPU,
                       const WaveProgram::Instruction &Next, const ProgramRun &Run) {
  const Combiner &Operation = Run.Operation;
  Value *X = Run.X;
  if (!Next.Combines)
    return fetch(Builder, Next, X);
  if (!Next.Plan && Next.Swaps)
    return combineBySwap(Builder, Operation, X, X, Next.Distance);
  if (!Next.Kept)
    return Operation.apply(Builder, X, fetch(Builder, Next, X, Run.Lane));
  if (Constant *Identity = Operation.integerIdentity())
    return Operation.apply(Builder, X, fetchOrIdentity(Builder, GPU, Next, X, Identity));
  return Builder.CreateSelect(Builder.isLaneIn(Next.Kept), X,
                              Operation.apply(Builder, X, fetch(Builder, Next, X)));
}

constexpr int HalfWave = 32;

/// Whether the first step makes the two halves of the wave alike, and the others keep them so.
static bool needsOnlyOneHalf(const WaveProgram &Program) {
  const WaveProgram::Instruction &First = Program.Instructions.front();
  return !First.Plan && First.Swaps && First.Distance == HalfWave &&
         all_of(drop_begin(Program.Instructions), [](const WaveProgram::Instruction &Step) {
           return !Step.Kept && all_of(seq(HalfWave), [&](int Lane) {
             int Source = Step.Sources[Lane];
             return Source >= 0 && Source < HalfWave &&
                    Step.Sources[Lane + HalfWave] == Source + HalfWave;
           });
         });
}

static bool canShareWave(const ProgramRun &A, const ProgramRun &B) {
  return A.Operation.isSameOperation(B.Operation) && !(A.Operation.Flags != B.Operation.Flags) &&
         needsOnlyOneHalf(A.Program) && needsOnlyOneHalf(B.Program) &&
         equal(A.Program.Instructions, B.Program.Instructions,
               [](const LaneStep &One, const LaneStep &Other) {
                 return One.Sources == Other.Sources && One.Combines == Other.Combines;
               });
}

void emitSideBySide(WaveBuilder &Builder, const Target &GPU, MutableArrayRef<ProgramRun> Runs) {
  // Two that need only half a wave each go on as one, in the Host's register.
  struct Track {
    ProgramRun *Host, *Guest = nullptr;
  };
  SmallVector<Track> Tracks;
  size_t Longest = 0;
  for (ProgramRun &Run : Runs) {
    Builder.SetCurrentDebugLocation(Run.Where);
    // Lanes that the original never combines must keep even a signalling NaN.
    if (Run.Operation.quiets() && !Run.Program.IsScan)
      Run.X = Builder.CreateUnaryIntrinsic(Intrinsic::canonicalize, Run.X);
    Longest = std::max(Longest, Run.Program.Instructions.size());
    if (!Tracks.empty() && !Tracks.back().Guest && canShareWave(*Tracks.back().Host, Run))
      Tracks.back().Guest = &Run;
    else
      Tracks.push_back({&Run});
  }
  for (size_t Index = 0; Index < Longest; ++Index)
    for (auto [Host, Guest] : Tracks) {
      Builder.SetCurrentDebugLocation(Host->Where);
      if (Guest && Index == 0)
        Host->X = combineBySwap(Builder, Host->Operation, Host->X, Guest->X, HalfWave);
      else if (Index < Host->Program.Instructions.size())
        Host->X = emitStep(Builder, GPU, Host->Program.Instructions[Index], *Host);
    }
  for (auto [Host, Guest] : Tracks)
    if (Guest)
      std::tie(Host->X, Guest->X) = tradeParts(Builder, Host->X, Host->X, HalfWave);
}

} // namespace wavefold

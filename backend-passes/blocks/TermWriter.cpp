#include "backend-passes/blocks/TermWriter.h"

#include "backend-passes/lanes/reduce/WaveProgram.h"

using namespace llvm;

namespace wavefold {

static Permutation shiftedDown(unsigned Distance, unsigned Readers) {
  Permutation Sources;
  for (auto [Lane, Source] : enumerate(Sources))
    Source = Lane < Readers ? int(Lane + Distance) : ReadsAnything;
  return Sources;
}

Value *TermWriter::addressOf(unsigned Array, unsigned Distance) {
  const LdsAddress &At = In.Tree.Arrays[Array].Address;
  Value *Pointer = At.Object;
  for (auto [Shift, Scale] : At.Shifts)
    Pointer = Builder.CreatePtrAdd(
        Pointer, Builder.CreateMul(Builder.CreateSExtOrTrunc(Shift, Builder.getInt32Ty()),
                                   Builder.getInt32(uint32_t(Scale))));
  Pointer = Builder.CreateGEP(ArrayType::get(Builder.getInt8Ty(), At.At.Scale), Pointer, In.Thread);
  return Builder.CreateConstGEP1_32(Builder.getInt8Ty(), Pointer,
                                    At.At.Offset + At.At.Scale * Distance);
}

Value *TermWriter::load(unsigned Array, unsigned Distance) {
  const TreeArray &From = In.Tree.Arrays[Array];
  return Builder.CreateAlignedLoad(From.Element, addressOf(Array, Distance), From.Alignment);
}

void TermWriter::store(unsigned Array, unsigned Column, Value *Cells) {
  Builder.CreateAlignedStore(Cells, addressOf(Array, Column * In.Lanes),
                             In.Tree.Arrays[Array].Alignment);
}

Value *TermWriter::fromLanesAbove(Value *X, unsigned Distance, unsigned Readers) {
  // A tree's wave need not be full beyond its span.
  const MovePlan *Plan = MovePlan::find(shiftedDown(Distance, Readers), In.GPU,
                                        /*MaySwap=*/In.Span == In.GPU.waveSize());
  unsigned Bits = X->getType()->getPrimitiveSizeInBits(), Count = divideCeil(Bits, 32);
  Type *Exact = Builder.getIntNTy(Bits), *Padded = Builder.getIntNTy(32 * Count);
  Value *Words = as(FixedVectorType::get(Builder.getInt32Ty(), Count),
                    Builder.CreateZExt(as(Exact, X), Padded));
  for (unsigned Index = 0; Index < Count; ++Index) {
    Value *Word = Builder.CreateExtractElement(Words, Index);
    if (Plan) {
      Word = Plan->emit(Builder, Word, /*IsFull=*/true);
    } else {
      Value *Address =
          Builder.CreateShl(Builder.CreateAdd(In.Thread, Builder.getInt32(Distance)), 2);
      CallInst *Shuffle = compat::createIntrinsicCall(
          Builder, Word->getType(), Intrinsic::amdgcn_ds_bpermute, {Address, Word});
      Shuffle->setMetadata(ReductionMetadata, MDNode::get(Builder.getContext(), {}));
      Word = Shuffle;
    }
    Words = Builder.CreateInsertElement(Words, Word, Index);
  }
  return as(X->getType(), Builder.CreateTrunc(as(Padded, Words), Exact));
}

/// t < Width ? op(cell t, cell t + Distance) : cell t
static std::optional<Combiner> combinerOf(const TreeStep &Step, unsigned Array) {
  auto IsCell = [&](const CellTerm *Term, unsigned Distance) {
    return Term->Kind == CellTerm::Cell && Term->Array == Array && Term->Index.Offset == Distance;
  };
  if (!Step.Written[Array])
    return std::nullopt;
  ArrayRef<const CellTerm *> Parts = Step.Written[Array]->Operands;
  if (Parts[0]->Kind != CellTerm::Below || Parts[0]->Index.Offset != Step.Width ||
      !IsCell(Parts[2], 0) || Parts[1]->Kind != CellTerm::Operation)
    return std::nullopt;
  std::optional<Combiner> Operation = Combiner::of(*cast<Instruction>(Parts[1]->Source));
  ArrayRef<const CellTerm *> Pair = Parts[1]->Operands;
  if (Operation)
    Operation->Operands = Parts[1]->Of;
  if (Operation && is_contained({16u, 32u, 64u}, Parts[1]->Of->getPrimitiveSizeInBits()))
    for (unsigned Own : {0, 1})
      if (IsCell(Pair[Own], 0) && IsCell(Pair[1 - Own], Step.Distance))
        return Operation;
  return std::nullopt;
}

Value *TermWriter::reduceAsWhole(unsigned Array) {
  std::optional<Combiner> Operation;
  std::vector<LaneStep> Steps;
  for (const TreeStep &Step : drop_begin(In.Tree.Steps, In.FirstInWave)) {
    std::optional<Combiner> Its = combinerOf(Step, Array);
    if (!Its || Step.extent() > In.Span || (Operation && !Its->isSameOperation(*Operation)))
      return nullptr;
    if (Operation)
      Its->Flags &= Operation->Flags;
    Operation = Its;
    Steps.push_back({shiftedDown(Step.Distance, Step.Width), ~(laneBit(Step.Width) - 1)});
  }
  // Only the cells that are combined in every step may lose a signalling NaN.
  unsigned Read = In.Needed.back();
  if (!Operation || Read > In.Tree.Steps.back().Width)
    return nullptr;
  const Function &F = *Builder.GetInsertBlock()->getParent();
  std::optional<WaveProgram> Program =
      WaveProgram::find(Steps, maskTrailingOnes<LaneMask>(Read), *Operation,
                        Operation->algebra(F.hasFnAttribute(ReorderFloatsAttribute)), In.GPU,
                        /*MaySwap=*/In.Span == In.GPU.waveSize());
  if (!Program || In.Span % Program->GroupLanes)
    return nullptr;
  ProgramRun Run = {*Program, *Operation, Builder.getCurrentDebugLocation(),
                    as(Operation->Operands, columnBefore(In.FirstInWave, Array, 0)), In.Thread};
  emitSideBySide(Builder, In.GPU, Run);
  return Run.X;
}

Value *TermWriter::columnBefore(unsigned Step, unsigned Array, unsigned Column) {
  if (auto Found = Columns.find({Step, Array, Column}); Found != Columns.end())
    return Found->second;
  Value *Cells = nullptr;
  if (Step == First)
    Cells = Start.Cells.empty() ? load(Array, Column * In.Lanes) : Start.Cells[Array];
  else if (Step == In.Tree.Steps.size())
    Cells = reduceAsWhole(Array);
  if (!Cells) {
    const CellTerm *Written = In.Tree.Steps[Step - 1].Written[Array];
    Cells = Written ? valueOf(*Written, Column) : columnBefore(Step - 1, Array, Column);
  }
  return Columns[{Step, Array, Column}] = as(In.Tree.Arrays[Array].Element, Cells);
}

Value *TermWriter::isBelow(unsigned Limit, unsigned Step, unsigned Column) {
  unsigned Base = Column * In.Lanes;
  auto [Low, High] = Own ? *Own : std::pair(Base, std::min(Base + In.Span, In.Needed[Step]));
  if (Limit <= Low || Limit >= High)
    return Builder.getInt1(Limit > Low);
  return Own ? Builder.CreateICmpULT(In.Thread, Builder.getInt32(Limit))
             : Builder.isLaneIn(laneBit(Limit - Base) - 1);
}

Value *TermWriter::write(const CellTerm &Term, unsigned Column) {
  auto Operand = [&](unsigned Number) { return valueOf(*Term.Operands[Number], Column); };
  switch (Term.Kind) {
  case CellTerm::Outside:
    return Term.Source;
  case CellTerm::Thread:
    return Builder.CreateZExtOrTrunc(
        Builder.CreateAdd(
            Builder.CreateMul(In.Thread, Builder.getInt32(Term.Index.Scale)),
            Builder.getInt32(Term.Index.Offset + Term.Index.Scale * Column * In.Lanes)),
        Term.Of);
  case CellTerm::Below:
    return isBelow(Term.Index.Offset, std::min<size_t>(Term.Step, In.Needed.size() - 1), Column);
  case CellTerm::Cell: {
    const TreeStep &Step = In.Tree.Steps[Term.Step];
    unsigned Distance = Term.Index.Offset;
    if (Own)
      return Own->first < Step.Width ? as(Term.Of, load(Term.Array, Distance))
                                     : PoisonValue::get(Term.Of);
    Value *Cells = columnBefore(Term.Step, Term.Array, Column + Distance / In.Lanes);
    if (Distance % In.Lanes)
      Cells = fromLanesAbove(Cells, Distance, std::min(Step.Width, In.Needed[Term.Step]));
    return as(Term.Of, Cells);
  }
  case CellTerm::Carried: {
    // It does not change in a thread that a step leaves out.
    if (Term.Step != First && !Own)
      return Operand(0);
    ArrayRef<const CellTerm *> All = In.Tree.Steps[Term.Step].Carried;
    return Start.Carried[find(All, &Term) - All.begin()];
  }
  case CellTerm::Choice: {
    Value *If = Operand(0);
    if (auto *Decided = dyn_cast<ConstantInt>(If))
      return Operand(Decided->isOne() ? 1 : 2);
    Value *Then = Operand(1), *Else = Operand(2);
    return Builder.CreateSelect(If, Then, Else);
  }
  case CellTerm::Operation:
    break;
  }
  SmallVector<Value *, 3> Operands;
  for (unsigned Number = 0; Number < Term.Operands.size(); ++Number)
    Operands.push_back(Operand(Number));
  Instruction *Copy = cast<Instruction>(Term.Source)->clone();
  for (auto [Number, New] : enumerate(Operands))
    Copy->setOperand(Number, New);
  Copy->mutateType(Term.Of);
  // Lanes that the step leaves out run it too.
  Copy->dropUBImplyingAttrsAndMetadata();
  Copy->copyMetadata(*cast<Instruction>(Term.Source), {LLVMContext::MD_fpmath});
  return Builder.Insert(Copy);
}

Value *TermWriter::valueOf(const CellTerm &Term, unsigned Column) {
  if (Value *Known = Values.lookup({&Term, Column}))
    return Known;
  Value *Written = write(Term, Column);
  return Values[{&Term, Column}] = Written;
}

} // namespace wavefold

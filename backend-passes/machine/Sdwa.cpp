// sdwa: the byte and word selects that LLVM's SDWA peephole leaves.
#include "backend-passes/machine/ByteSources.h"
#include "lowering/Remarks.h"

using namespace llvm;

namespace wavefold::machine {
namespace {

/// Enough for four fields that are each masked, shifted and joined.
constexpr unsigned MaxPackDepth = 5;

/// If an instruction that only \p User needs picks a byte or word for \p S, reads that directly.
MachineInstr *foldSelect(Source &S, const MachineInstr &User, const SdwaEditor &Editor) {
  MachineInstr *Definition = S.isPlain() ? Editor.movableDefinition(S.Value, User) : nullptr;
  std::optional<VectorOp> Op = Definition ? Editor.decode(*Definition) : std::nullopt;
  SmallVector<MachineInstr *, 0> None;
  std::optional<Bytes> Word = Op ? movedBytes(*Op, User, Editor, 0, None) : std::nullopt;
  if (!Word || Word->front().isZero())
    return nullptr;
  Source Field = selectAt(*Word, 0);
  if (!all_of(drop_begin(*Word, Field.Select.Size), [](Byte B) { return B.isZero(); }))
    return nullptr;
  S = Field;
  return Definition;
}

/// Folds the selects that \p Op has room for, and adds them to \p Dead.
void foldSelects(VectorOp &Op, const MachineInstr &At, const SdwaEditor &Editor,
                 SmallVectorImpl<MachineInstr *> &Dead) {
  for (Source &S : Op.Sources) {
    Source Before = S;
    if (MachineInstr *Select = foldSelect(S, At, Editor); Select && Editor.fitsSdwa(Op))
      Dead.push_back(Select);
    else
      S = Before;
  }
}

/// Whether the register of \p Word[Start] can be the one that the other fields are written into.
bool canHoldTheRest(const Bytes &Word, unsigned Start, const MachineInstr &Root,
                    const SdwaEditor &Editor) {
  MachineOperand Value = Word[Start].operand();
  // A register that lives on would have to be copied first.
  if (Word[Start].Index != Start || !Editor.isVector(Value) ||
      !Editor.movableDefinition(Value, Root))
    return false;
  return all_of(zip(Word, ownBytes(Value, Editor)), [](auto Pair) {
    return !std::get<0>(Pair).isZero() || std::get<1>(Pair).isZero();
  });
}

/// t = op a, b; r = rest | t << 8 --> r = op_sdwa a, b dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE
void writeFieldsInPlace(MachineInstr &Root, const VectorOp &Op, SdwaEditor &Editor) {
  SmallVector<MachineInstr *> Dead;
  std::optional<Bytes> Word = movedBytes(Op, Root, Editor, MaxPackDepth, Dead);
  if (!Word)
    return;
  unsigned Movers = Dead.size() + 1, Moves = 0;
  SmallVector<VectorOp, 4> Writes;
  std::optional<MachineOperand> Rest;
  for (unsigned Start = 0, Size = 1; Start < 4; Start += Size, Size = 1) {
    Byte First = (*Word)[Start];
    if (First.isZero())
      continue;
    Source Field = selectAt(*Word, Start);
    Size = Field.Select.Size;
    bool ReadOnce = count_if(*Word, [&](Byte B) { return B.sharesRegister(First); }) == Size;
    MachineInstr *Definition = ReadOnce ? Editor.movableDefinition(Field.Value, Root) : nullptr;
    std::optional<VectorOp> Producer = Definition ? Editor.decode(*Definition) : std::nullopt;
    if (Producer && Editor.fitsSdwa(*Producer) && Producer->Written.Offset == First.Index &&
        Size <= std::min(Producer->Written.Size, Producer->Op->Width / 8)) {
      // Once it is tied into the chain, no other rewrite will look at it.
      foldSelects(*Producer, Root, Editor, Dead);
      Producer->Written = {Start, Size};
      Writes.push_back(*Producer);
      Dead.push_back(Definition);
    } else if (!Rest && ReadOnce && canHoldTheRest(*Word, Start, Root, Editor)) {
      Rest = Field.Value;
    } else {
      Writes.push_back({&operationNamed("V_MOV_B32"), {Field}, {Start, Size}});
      ++Moves;
    }
  }
  // Where each partial write must wait for the one before, a chain of them saves nothing.
  bool Chains = Rest || Writes.size() > 1;
  if (Moves == Writes.size() || Moves + Editor.movesNeededFor(Writes) >= Movers ||
      (Chains && Editor.Context.GPU.waitsAfterPartialWrite()) ||
      !all_of(Writes, [&](const VectorOp &Write) { return Editor.fitsSdwa(Write); }) ||
      !Editor.Context.mayRewrite(Root, "computed each field of the word in its place"))
    return;
  for (const VectorOp &Write : Writes)
    Rest = Editor.writeSdwa(Root, Write, Rest ? &*Rest : nullptr);
  Editor.replace(Root, *Rest, Dead);
}

bool needsSdwa(const VectorOp &Op) {
  return !Op.Written.isWhole() || !all_of(Op.Sources, [](const Source &S) { return S.isPlain(); });
}

/// op (select a), b --> op_sdwa a, b
/// add3 (select a), (select b), c --> add (add_sdwa a, b), c
void readSelectsDirectly(MachineInstr &Root, const VectorOp &Original, SdwaEditor &Editor) {
  bool Splits = !Original.Op->First.empty();
  if (Original.Sources.size() == 3 && !Splits)
    return;
  VectorOp Op = Original;
  SmallVector<MachineInstr *, 3> Dead;
  for (Source &S : Op.Sources)
    if (MachineInstr *Select = foldSelect(S, Root, Editor))
      Dead.push_back(Select);

  SmallVector<VectorOp, 2> Steps = {Op};
  if (Splits) {
    if (Op.Op->First == Op.Op->Second)
      std::partition(Op.Sources.begin(), Op.Sources.end(),
                     [](const Source &S) { return !S.isPlain(); });
    // Until the first step is written, the root's result stands for its own.
    Steps = {{&operationNamed(Op.Op->First), {Op.Sources[0], Op.Sources[1]}},
             {&operationNamed(Op.Op->Second), {Op.Sources[2], {Root.getOperand(0)}}}};
  }
  SmallVector<VectorOp, 2> InSdwa(make_filter_range(Steps, needsSdwa));
  if (Dead.size() <= Splits + Editor.movesNeededFor(InSdwa) ||
      !all_of(InSdwa, [&](const VectorOp &Step) { return Editor.fitsSdwa(Step); }) ||
      !Editor.Context.mayRewrite(Root, "read bytes or words in place"))
    return;
  std::optional<MachineOperand> Result;
  for (VectorOp &Step : Steps) {
    if (Result)
      Step.Sources[1].Value = *Result;
    Result = needsSdwa(Step) ? Editor.writeSdwa(Root, Step) : Editor.writePlain(Root, Step);
  }
  Editor.replace(Root, *Result, Dead);
}

/// The other operand of an and with 0xffff, as a select.
std::optional<Source> lowWordOf(const VectorOp &And, const SdwaEditor &Editor) {
  for (unsigned Mask : {0, 1})
    if (const Source &Other = And.Sources[1 - Mask];
        Editor.constantOf(And.Sources[Mask]) == 0xffffu && Other.isPlain() && Other.Value.isReg())
      return Source{Other.Value, {0, 2}};
  return std::nullopt;
}

/// lshl_or hi, 16, (and lo, 0xffff) --> or_sdwa (lshl hi, 16), lo src1_sel:WORD_0
void splitShiftOr(MachineInstr &Root, const VectorOp &Op, SdwaEditor &Editor) {
  const MachineOperand &Masked = Op.Sources[2].Value;
  if (Editor.constantOf(Op.Sources[1]) != 16u || !Masked.isReg())
    return;
  MachineInstr *Mask = Editor.Context.definitionOf(Masked);
  std::optional<VectorOp> And = Mask ? Editor.decode(*Mask) : std::nullopt;
  std::optional<Source> Low = And && And->Op->Does == Kind::And && And->Written.isWhole()
                                  ? lowWordOf(*And, Editor)
                                  : std::nullopt;
  if (!Low || !sdwaFormOf(operationNamed("V_OR_B32"), Editor.Context.Info))
    return;
  if (!Editor.movableDefinition(Masked, Root))
    return remarkMissed(Rule::Sdwa, Root.getMF()->getFunction(), Root.getDebugLoc(),
                        "the masked half has other users, or is computed elsewhere");
  if (!Editor.Context.mayRewrite(Root, "packed two halves without a mask"))
    return;
  MachineOperand High = Editor.writePlain(
      Root, {&operationNamed("V_LSHLREV_B32"), {{MachineOperand::CreateImm(16)}, Op.Sources[0]}});
  Editor.replace(Root, Editor.writeSdwa(Root, {&operationNamed("V_OR_B32"), {{High}, *Low}}), Mask);
}

std::optional<VectorOp> withoutMask(const VectorOp &AndOr, const SdwaEditor &Editor) {
  std::optional<Source> Low =
      AndOr.Op->Does == Kind::AndOr ? lowWordOf(AndOr, Editor) : std::nullopt;
  if (!Low || !AndOr.Sources[2].Value.isReg())
    return std::nullopt;
  VectorOp Or{&operationNamed("V_OR_B32"), {AndOr.Sources[2], *Low}};
  return Editor.fitsSdwa(Or) ? std::optional(Or) : std::nullopt;
}

/// and_or lo, 0xffff, hi --> or_sdwa hi, lo src1_sel:WORD_0
void dropMaskOfAndOr(MachineInstr &Root, const VectorOp &Op, SdwaEditor &Editor) {
  std::optional<VectorOp> Or = withoutMask(Op, Editor);
  if (!Or)
    return;
  // What is saved is the constant, so it must go. A few users at most keep this check cheap.
  constexpr unsigned MaxUsers = 64;
  const MachineOperand &Mask =
      Op.Sources[Editor.constantOf(Op.Sources[0]) == 0xffffu ? 0 : 1].Value;
  if (Mask.isReg() && (!Editor.Context.Registers.hasAtMostUserInstrs(Mask.getReg(), MaxUsers) ||
                       !all_of(Editor.Context.Registers.use_nodbg_instructions(Mask.getReg()),
                               [&](const MachineInstr &User) {
                                 std::optional<VectorOp> Other = Editor.decode(User);
                                 return Other && withoutMask(*Other, Editor);
                               })))
    return;
  if (Editor.Context.mayRewrite(Root, "packed two halves without a mask"))
    Editor.replace(Root, Editor.writeSdwa(Root, *Or), {});
}

void shortenPack(MachineInstr &Root, const VectorOp &Op, SdwaEditor &Editor) {
  if (Op.Op->Does == Kind::ShiftOr)
    splitShiftOr(Root, Op, Editor);
  else
    dropMaskOfAndOr(Root, Op, Editor);
}

} // namespace
} // namespace wavefold::machine

namespace wavefold {

void foldSdwa(MachineContext &Context) {
  using namespace machine;
  // The folds take each register to have one definition.
  if (!Context.GPU.hasSDWA() || Context.MF.getFunction().hasOptNone() || !Context.Registers.isSSA())
    return;
  for (MachineBasicBlock &Block : Context.MF) {
    SdwaEditor Editor(Block, Context);
    for (auto Rewrite : {writeFieldsInPlace, readSelectsDirectly, shortenPack})
      Editor.forEachOp([&](MachineInstr &MI, const VectorOp &Op) { Rewrite(MI, Op, Editor); });
  }
}

} // namespace wavefold

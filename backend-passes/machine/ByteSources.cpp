#include "backend-passes/machine/ByteSources.h"

#include "backend-passes/bits/Wiring.h"

using namespace llvm;

namespace wavefold::machine {

MachineOperand Byte::operand() const {
  MachineOperand Use = MachineOperand::CreateReg(Of, false);
  Use.setSubReg(SubRegister);
  return Use;
}

namespace {

constexpr unsigned MaxBoundDepth = 4;

uint64_t maxOf(Part Bytes) { return maskTrailingOnes<uint64_t>(Bytes.Size * 8); }

uint64_t upperBound(const VectorOp &Op, const SdwaEditor &Editor, unsigned Depth);

std::optional<VectorOp> definitionOf(const MachineOperand &Value, const SdwaEditor &Editor) {
  MachineInstr *MI = Editor.Context.definitionOf(Value);
  return MI && !Value.getSubReg() ? Editor.decode(*MI) : std::nullopt;
}

uint64_t upperBound(const Source &S, const SdwaEditor &Editor, unsigned Depth) {
  if (std::optional<uint32_t> Constant = Editor.constantOf(S))
    return *Constant;
  if (!S.isPlain() || !Depth)
    return maxOf(S.Modifiers ? Part() : S.Select);
  std::optional<VectorOp> Op = definitionOf(S.Value, Editor);
  return Op ? upperBound(*Op, Editor, Depth - 1) << Op->Written.Offset * 8 : maxOf(Part());
}

/// For the value that \p Op writes, before dst_sel moves it.
uint64_t upperBound(const VectorOp &Op, const SdwaEditor &Editor, unsigned Depth) {
  uint64_t Limit = maskTrailingOnes<uint64_t>(Op.Op->Width), Bound = Limit;
  SmallVector<uint64_t, 3> In;
  for (const Source &S : Op.Sources)
    In.push_back(std::min(Limit, upperBound(S, Editor, Depth)));
  In.resize(3);
  switch (Op.Op->Does) {
  case Kind::And:
  case Kind::UnsignedMin:
    Bound = std::min(In[0], In[1]);
    break;
  case Kind::UnsignedMax:
    Bound = std::max(In[0], In[1]);
    break;
  case Kind::Or:
  case Kind::Xor:
    Bound = NextPowerOf2(In[0] | In[1] | In[2]) - 1;
    break;
  case Kind::Add:
    Bound = In[0] + In[1] + In[2];
    break;
  case Kind::Multiply:
  case Kind::MultiplyAdd:
    Bound = In[0] * In[1] + In[2];
    break;
  case Kind::ShiftRight:
    Bound = In[1] >> Editor.constantOf(Op.Sources[0]).value_or(0) % Op.Op->Width;
    break;
  case Kind::Extract:
    Bound = maskTrailingOnes<uint64_t>(std::min<uint64_t>(In[2], 32));
    break;
  default:
    break;
  }
  return std::min({Bound, Limit, maxOf(Op.Written)});
}

using MaybeBytes = std::optional<Bytes>;

/// \p Size bytes from \p From, put at \p To among zeros.
MaybeBytes moved(const MaybeBytes &In, unsigned From, unsigned Size, unsigned To = 0) {
  Bytes Result;
  for (unsigned I = 0; In && I < Size && From + I < 4 && To + I < 4; ++I)
    Result[To + I] = (*In)[From + I];
  return In ? MaybeBytes(Result) : std::nullopt;
}

MaybeBytes masked(MaybeBytes In, uint32_t Mask) {
  if ((Mask & 0x01010101) * 0xff != Mask)
    return std::nullopt;
  for (unsigned I = 0; In && I < 4; ++I)
    if (!(Mask >> I * 8 & 1))
      (*In)[I] = {};
  return In;
}

MaybeBytes joined(MaybeBytes Left, const MaybeBytes &Right) {
  if (!Left || !Right)
    return std::nullopt;
  for (auto [A, B] : zip(*Left, *Right)) {
    if (!A.isZero() && !B.isZero())
      return std::nullopt;
    A = A.isZero() ? B : A;
  }
  return Left;
}

MaybeBytes permuted(const MaybeBytes &High, const MaybeBytes &Low, uint32_t Selector) {
  Bytes Result;
  for (unsigned I = 0; I < 4; ++I) {
    unsigned Choice = Selector >> I * 8 & 0xff;
    if (!High || !Low || (Choice >= PermFirstSign && Choice != PermZero))
      return std::nullopt;
    if (Choice != PermZero)
      Result[I] = (Choice < 4 ? *Low : *High)[Choice % 4];
  }
  return Result;
}

MaybeBytes apply(const VectorOp &Op, const SdwaEditor &Editor,
                 function_ref<MaybeBytes(unsigned)> In) {
  auto Constant = [&](unsigned Index) { return Editor.constantOf(Op.Sources[Index]); };
  auto ByteCount = [&](unsigned Index) -> std::optional<unsigned> {
    std::optional<uint32_t> Count = Constant(Index);
    return Count && *Count % 8 == 0 && *Count < Op.Op->Width ? std::optional(*Count / 8)
                                                             : std::nullopt;
  };
  auto And = [&]() -> MaybeBytes {
    unsigned Mask = Constant(0) ? 0 : 1;
    return Constant(Mask) ? masked(In(1 - Mask), *Constant(Mask)) : std::nullopt;
  };
  switch (Op.Op->Does) {
  case Kind::And:
    return And();
  case Kind::AndOr:
    return joined(And(), In(2));
  case Kind::Or:
    return joined(joined(In(0), In(1)), Op.Sources.size() == 3 ? In(2) : Bytes());
  case Kind::ShiftLeft:
    return ByteCount(0) ? moved(In(1), 0, 4, *ByteCount(0)) : std::nullopt;
  case Kind::ShiftRight:
    return ByteCount(0) ? moved(In(1), *ByteCount(0), Op.Op->Width / 8 - *ByteCount(0))
                        : std::nullopt;
  case Kind::ShiftOr:
    return ByteCount(1) ? joined(moved(In(0), 0, 4, *ByteCount(1)), In(2)) : std::nullopt;
  case Kind::Extract:
    return ByteCount(1) && ByteCount(2) ? moved(In(0), *ByteCount(1), *ByteCount(2)) : std::nullopt;
  case Kind::Insert:
    return Constant(0) ? joined(masked(In(1), *Constant(0)), masked(In(2), ~*Constant(0)))
                       : std::nullopt;
  case Kind::Permute:
    return Constant(2) ? permuted(In(0), In(1), *Constant(2)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace

Bytes ownBytes(const MachineOperand &Value, const SdwaEditor &Editor) {
  std::optional<VectorOp> Op = definitionOf(Value, Editor);
  uint64_t Bound = Op ? upperBound(*Op, Editor, MaxBoundDepth) : maxOf(Part());
  Bytes Result;
  for (unsigned Index = Op ? Op->Written.Offset : 0; Index < 4 && Bound; ++Index, Bound >>= 8)
    Result[Index] = {Value.getReg(), Value.getSubReg(), Index};
  return Result;
}

std::optional<Bytes> movedBytes(const VectorOp &Op, const MachineInstr &At,
                                const SdwaEditor &Editor, unsigned Depth,
                                SmallVectorImpl<MachineInstr *> &Inner) {
  auto BytesOfSource = [&](unsigned Index) -> MaybeBytes {
    const Source &S = Op.Sources[Index];
    if (S.Modifiers || Editor.Context.constantOf(S.Value))
      return std::nullopt;
    MachineInstr *Definition = Depth ? Editor.movableDefinition(S.Value, At) : nullptr;
    std::optional<VectorOp> Earlier = Definition ? Editor.decode(*Definition) : std::nullopt;
    MaybeBytes Whole = Earlier ? movedBytes(*Earlier, At, Editor, Depth - 1, Inner) : std::nullopt;
    if (Whole)
      Inner.push_back(Definition);
    return moved(Whole ? *Whole : ownBytes(S.Value, Editor), S.Select.Offset, S.Select.Size);
  };
  size_t Before = Inner.size();
  MaybeBytes Result = moved(apply(Op, Editor, BytesOfSource), 0,
                            std::min(Op.Written.Size, Op.Op->Width / 8), Op.Written.Offset);
  if (!Result)
    Inner.truncate(Before);
  return Result;
}

Source selectAt(const Bytes &Word, unsigned Start) {
  Byte First = Word[Start];
  bool IsWord = Start % 2 == 0 && First.Index % 2 == 0 && Word[Start + 1].sharesRegister(First) &&
                Word[Start + 1].Index == First.Index + 1;
  return {First.operand(), {First.Index, IsWord ? 2u : 1u}};
}

} // namespace wavefold::machine

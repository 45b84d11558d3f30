#include "backend-passes/packed/Packer.h"

#include "backend-passes/bits/Gather.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// More words than this in one expression would make the choice of recipes slow.
constexpr unsigned MaxWords = 192;

SmallSetVector<Value *, 4> sourcesOf(ArrayRef<Bit> Wanted, const BitSources &Sources) {
  SmallSetVector<Value *, 4> Result;
  for (Bit B : Wanted)
    if (B.hasSource())
      Result.insert(Sources.sourceOf(B));
  return Result;
}

/// The mask that makes \p Wanted of the four values in \p Bytes side by side, if there is one.
std::optional<uint32_t> maskOfFourBytes(ArrayRef<Bit> Wanted, ArrayRef<Value *> Bytes,
                                        const BitSources &Sources) {
  if (Bytes.size() != 4)
    return std::nullopt;
  uint32_t Mask = 0;
  for (auto [Index, B] : enumerate(Wanted)) {
    if (B != Bit::Zero &&
        (!B.hasSource() || B.index() != Index % 8 || Sources.sourceOf(B) != Bytes[Index / 8]))
      return std::nullopt;
    Mask |= uint32_t(B.hasSource()) << Index;
  }
  return Mask;
}

/// The operation that gives the same for bytes below 128.
std::optional<ByteOp> twinOf(ByteOp Op) {
  static constexpr std::pair<ByteOp, ByteOp> Twins[] = {
      {ByteOp::UMin, ByteOp::SMin},         {ByteOp::UMax, ByteOp::SMax},
      {ByteOp::LShr, ByteOp::AShr},         {ByteOp::UAverage, ByteOp::SAverage},
      {ByteOp::UGreater, ByteOp::SGreater}, {ByteOp::UDistance, ByteOp::SDistance},
      {ByteOp::UAtLeast, ByteOp::SAtLeast}};
  for (auto [One, Other] : Twins)
    if (Op == One || Op == Other)
      return Op == One ? Other : One;
  return std::nullopt;
}

/// The second operand that leaves the first as it is.
std::optional<uint8_t> neutralOf(ByteOp Op) {
  static constexpr std::pair<ByteOp, uint8_t> Neutrals[] = {
      {ByteOp::And, 0xff},     {ByteOp::Or, 0},      {ByteOp::Xor, 0},       {ByteOp::Add, 0},
      {ByteOp::Sub, 0},        {ByteOp::Mul, 1},     {ByteOp::UAddSat, 0},   {ByteOp::SAddSat, 0},
      {ByteOp::USubSat, 0},    {ByteOp::SSubSat, 0}, {ByteOp::UMin, 0xff},   {ByteOp::SMin, 0x7f},
      {ByteOp::UMax, 0},       {ByteOp::SMax, 0x80}, {ByteOp::UDistance, 0}, {ByteOp::NegateIf, 0},
      {ByteOp::NegateIfSat, 0}};
  for (auto [Each, Neutral] : Neutrals)
    if (Each == Op)
      return Neutral;
  return std::nullopt;
}

} // namespace

std::optional<Word> Packer::pack(const Lanes &Bytes) {
  if (auto Place = Packed.find(Bytes); Place != Packed.end())
    return Place->second;
  if (Packed.size() > MaxWords)
    return std::nullopt;
  std::optional<Word> Result = choose(Bytes);
  return Packed[Bytes] = Result;
}

std::optional<Word> Packer::choose(const Lanes &Bytes) {
  if (!all_of(Bytes, [](const Term *Byte) { return Byte->Place.has_value(); }))
    return compute(Bytes);
  Bits Place;
  for (const Term *Byte : Bytes)
    append_range(Place, Byte->Place.value_or(ByteBits()));
  SmallSetVector<Value *, 4> From = sourcesOf(Place, Out.Sources);

  // Code that works on whole words stays. The low byte of a sum of words looks like a sum of bytes.
  bool IsWhole = From.size() <= 2 && all_of(From, [&](Value *V) {
                   return !V->getType()->isVectorTy() || Kept.contains(V);
                 });
  if (IsWhole || count_if(Bytes, [](const Term *Byte) { return !Byte->isWire(); }) <= 1)
    return read(Place);
  if (From.size() == 1)
    Recomputed.push_back(From[0]);
  std::optional<Word> Result = compute(Bytes);
  return Result ? Result : read(Place);
}

/// A comparison with a constant at the end of its range has become another, or a constant.
std::optional<std::array<const Term *, 3>> Packer::comparisonAs(const Term *Mask, ByteOp Op) {
  const Term *Tested = Mask->isWire() ? Mask : Mask->In[Mask->In[0]->isConstant()];
  for (int Edge : {0, 1, 0x7e, 0x7f, 0x80, 0x81, 0xfe, 0xff}) {
    const Term *Number = Pool.constant(Edge);
    if (Tested && Pool.make(Op, Tested, Number) == Mask)
      return {{Tested, Number, nullptr}};
    if (Tested &&
        Pool.inverse(Pool.make(Op == ByteOp::UAtLeast ? ByteOp::UGreater : ByteOp::SGreater, Tested,
                               Number)) == Mask &&
        (Op == ByteOp::UAtLeast || Op == ByteOp::SAtLeast))
      return {{Number, Tested, nullptr}};
  }
  return std::nullopt;
}

/// The operands with which the operation of \p Model gives \p Byte.
std::optional<std::array<const Term *, 3>> Packer::operandsAs(const Term *Byte, const Term *Model) {
  auto IsSmall = [](const Term *T) { return !T || T->Range.Signed >= 0; };
  if (Byte->Op == Model->Op ? Byte->Table == Model->Table
                            : twinOf(Byte->Op) == Model->Op && all_of(Byte->In, IsSmall))
    return Byte->In;
  const Term *Zero = Pool.constant(0);
  if (std::optional<uint8_t> Neutral = neutralOf(Model->Op))
    return {{Byte, Pool.constant(*Neutral), nullptr}};
  if (Model->Op == ByteOp::Select)
    return {{Zero, Model->In[1]->isConstant() ? Zero : Byte, Byte}};
  if (Model->Op == ByteOp::UAverage || Model->Op == ByteOp::SAverage)
    return {{Byte, Byte, Zero}};
  return Model->Op >= ByteOp::Equal && Model->Op <= ByteOp::SAtLeast ? comparisonAs(Byte, Model->Op)
                                                                     : std::nullopt;
}

std::optional<Word> Packer::compute(const Lanes &Bytes) {
  // LLVM has simplified some bytes further than others, so the deepest term shows the operation.
  Lanes Models = Bytes;
  std::iter_swap(Models.begin(), max_element(Models, [](const Term *A, const Term *B) {
                   return A->Depth < B->Depth;
                 }));
  for (const Term *Model : Models) {
    std::array<Lanes, 3> Operands = {};
    bool Fits = !Model->isWire();
    for (unsigned Lane = 0; Fits && Lane < 4; ++Lane) {
      auto Own = operandsAs(Bytes[Lane], Model);
      Fits = Own.has_value();
      for (unsigned Number = 0; Own && Number < 3; ++Number)
        Operands[Number][Lane] = (*Own)[Number];
    }
    if (!Fits)
      continue;

    SmallVector<Word, 5> In;
    for (const Lanes &Operand : Operands)
      if (Operand[0]) {
        std::optional<Word> Whole = pack(Operand);
        if (!Whole)
          return std::nullopt;
        In.push_back(*Whole);
      }
    if (all_of(In, std::mem_fn(&Word::isConstant)) ||
        (Model->Table && !appendTable(*Model->Table, In)))
      return std::nullopt;
    SmallVector<OperandRanges, 4> Ranges;
    for (auto [A, B] : zip(Operands[0], Operands[1]))
      Ranges.emplace_back(A->Range, B ? B->Range : ByteRange());
    Computes = true;
    return cheapestCode(Code, Model->Op, In, Ranges);
  }
  return std::nullopt;
}

bool Packer::appendTable(const LookupTable &Table, SmallVectorImpl<Word> &In) {
  for (unsigned Start = 0; Start < Table.Contents.size(); Start += 32) {
    std::optional<Word> Part = read(wordAt(Table.Contents, Start));
    if (!Part)
      return false;
    In.push_back(*Part);
  }
  if (Table.Local) {
    auto [Words, IsNew] = Loaded.try_emplace(&Table);
    if (IsNew)
      Words->second = loadWords(Table, Out);
    LocalTables.push_back(Table.Local);
    for (LoadInst *Part : Words->second)
      In.push_back(Code.input(Part, /*Uniform=*/false));
  }
  In.resize(1 + LookupTable::Size / 4, 0u);
  return true;
}

/// Fields of one width, each with its sign extended to fill its byte.
std::optional<Word> Packer::readSigned(ArrayRef<Bit> Wanted) {
  unsigned Width = signedWidthOf(Wanted.take_front(8));
  Bits Fields(32, Bit::Zero);
  for (unsigned Start = 0; Start < 32; Start += 8) {
    if (Width == 8 || signedWidthOf(Wanted.slice(Start, 8)) != Width)
      return std::nullopt;
    copy(Wanted.slice(Start, Width), Fields.begin() + Start);
  }
  // A mask made of the top bits of bytes is best made where they are.
  bool AreTops = Width == 1 && Wanted[0].index() % 8 == 7 && Wanted[8].index() % 8 == 7;
  if (AreTops)
    std::rotate(Fields.begin(), Fields.begin() + 25, Fields.end());
  std::optional<Word> Source = read(Fields);
  if (!Source)
    return std::nullopt;
  Computes = true;
  int Sign = 1 << (Width - 1);
  auto Apply = [&](ByteOp Op, Word A, uint8_t MayBeSet, int Number) {
    return cheapestCode(
        Code, Op, {A, uint8_t(Number) * 0x01010101u},
        OperandRanges(ByteRange::withBits(0, MayBeSet), ByteRange::of({Number, Number})));
  };
  if (Width > 1)
    return Apply(ByteOp::Add, *Source ^ Sign * 0x01010101u, 2 * Sign - 1, -Sign);
  return AreTops ? Apply(ByteOp::AShr, *Source, 0x80, 7) : Apply(ByteOp::Differs, *Source, 1, 0);
}

std::optional<Word> Packer::read(ArrayRef<Bit> Wanted) {
  auto [Entry, IsNew] = Read.try_emplace(Bits(Wanted));
  std::optional<Word> &Result = Entry->second;
  if (!IsNew)
    return Result;
  if (Value *Existing = Old.wordWith(Wanted))
    return Result = inputFor(Existing, Old.costOfPacking(*Existing));
  Result = readSigned(Wanted);
  if (Result)
    return Result;

  Cost Packing;
  SmallSetVector<Value *, 4> From = sourcesOf(Wanted, Out.Sources);
  for (Value *Source : From) {
    if (!Old.mayBeRead(*Source))
      return std::nullopt;
    if (!Old.poisonsRoot(*Source))
      Out.freezeBeforeReading(Source);
    Packing = Packing + Old.costOfPacking(*Source);
  }
  bool Uniform = all_of(From, [&](Value *V) { return Out.isUniform(V); });
  if (std::optional<uint32_t> Mask = maskOfFourBytes(Wanted, From.getArrayRef(), Out.Sources);
      Mask && !Uniform)
    if (LoadInst *Whole = loadTogether(From.getArrayRef(), Out))
      return Result = Code.input(Whole, /*Uniform=*/false) & *Mask;
  size_t Mark = Out.mark();
  Value *Whole = gather(Out, Wanted, Out.getInt32Ty(), Uniform);
  if (!Whole)
    return std::nullopt;
  return Result = inputFor(Whole, Out.costSince(Mark) + Packing);
}

/// A mask at the end becomes part of the code, where it may merge with another.
Word Packer::inputFor(Value *V, Cost Price) {
  Value *Unmasked = nullptr;
  uint64_t Mask = 0;
  bool Uniform = Out.isUniform(V);
  if (!V->getType()->isIntegerTy(32) || (!V->use_empty() && !Old.isPrivate(*V)) ||
      !match(V, m_And(m_Value(Unmasked), m_ConstantInt(Mask))))
    return Code.input(Out.CreateBitCast(V, Out.getInt32Ty()), Uniform, Price);
  uint64_t &Count = Uniform ? Price.Scalar : Price.Vector;
  Count -= Count != 0;
  return Code.input(Unmasked, Uniform, Price) & uint32_t(Mask);
}

} // namespace wavefold

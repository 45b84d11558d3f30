#include "backend-passes/packed/Terms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold {
namespace {

unsigned firstBitOf(const Term *T) {
  while (!T->isWire())
    T = T->In[0];
  for (Bit B : *T->Place)
    if (B.hasSource())
      return B.index();
  return 0;
}

/// The comparison that is true where \p T is false, with its operands exchanged.
std::optional<ByteOp> oppositeOf(const Term *T) {
  static constexpr std::pair<ByteOp, ByteOp> Pairs[] = {{ByteOp::Differs, ByteOp::Equal},
                                                        {ByteOp::UGreater, ByteOp::UAtLeast},
                                                        {ByteOp::SGreater, ByteOp::SAtLeast}};
  for (auto [One, Other] : Pairs)
    if (T->Op == One || T->Op == Other)
      return T->Op == One ? Other : One;
  return std::nullopt;
}

bool isInverse(const Term *T) { return T->Op == ByteOp::Xor && T->In[1]->is(0xff); }

bool isNegation(const Term *T, const Term *Of) {
  return T->Op == ByteOp::Sub && T->In[0]->is(0) && T->In[1] == Of;
}

/// The x of x ^ Mask.
const Term *flippedBy(const Term *T, const Term *Mask) {
  if (T->Op != ByteOp::Xor || !Mask->Range.isMask())
    return nullptr;
  return T->In[0] == Mask ? T->In[1] : T->In[1] == Mask ? T->In[0] : nullptr;
}

ByteBits filledWith(Bit B) {
  ByteBits Result;
  Result.fill(B);
  return Result;
}

} // namespace

unsigned signedWidthOf(ArrayRef<Bit> Byte) {
  unsigned Width = 8;
  while (Width > 1 && Byte[7].hasSource() && Byte[Width - 2] == Byte[7])
    --Width;
  return Width;
}

bool comesBefore(const Term *A, const Term *B) {
  auto Rank = [](const Term *T) {
    return std::tuple(T->isConstant(), T->Sources, T->Depth, T->Op, firstBitOf(T));
  };
  return Rank(A) < Rank(B);
}

const Term *Terms::intern(Term New) {
  for (const Term *Operand : New.In)
    if (Operand) {
      New.Sources |= Operand->Sources;
      New.Depth = std::max(New.Depth, Operand->Depth + 1);
    }
  Key Name = {New.Op, New.In, New.Table, New.Place.value_or(ByteBits())};
  return &All.try_emplace(Name, New).first->second;
}

const Term *Terms::constant(int64_t Value) {
  ByteBits Place;
  for (auto [Index, B] : enumerate(Place))
    B = Value >> Index & 1 ? Bit::One : Bit::Zero;
  return intern({ByteOp::Wire, {}, nullptr, ByteRange::of({Value, Value}), Place});
}

const Term *Terms::wire(const ByteBits &Place, const ByteRange &Known) {
  uint8_t Set = 0, MayBeSet = 0;
  uint64_t Sources = 0;
  for (auto [Index, B] : enumerate(Place)) {
    Set |= (B == Bit::One) << Index;
    MayBeSet |= (B != Bit::Zero) << Index;
    if (B.hasSource())
      Sources |= uint64_t(1) << B.source() % 64;
  }
  ByteRange Range = Known & ByteRange::withBits(Set, MayBeSet) &
                    ByteRange::of(Interval::ofBits(signedWidthOf(Place), true));
  return Range.isConstant() ? constant(Range.Unsigned.Min)
                            : intern({ByteOp::Wire, {}, nullptr, Range, Place, Sources});
}

const Term *Terms::entryOf(const LookupTable &Table, unsigned Index) {
  ByteBits Place;
  std::copy_n(&Table.Contents[size_t(Index) % LookupTable::Size * 8], 8, Place.begin());
  return wire(Place);
}

/// Two constant tables, one of which leads to the index of the other, are one table. It often needs
/// fewer bits of its own index.
const Term *Terms::throughInnerTable(const LookupTable &Table, const Term *Index) {
  SmallVector<const Term *> Steps;
  for (; Index->In[1] && Index->In[1]->isConstant() && !Index->In[2]; Index = Index->In[0])
    Steps.push_back(Index);
  if (!Index->Table || Index->Table->Local || !Index->In[0]->isWire())
    return nullptr;
  const ByteBits &Inner = *Index->In[0]->Place;
  std::array<const Term *, LookupTable::Size> Entries;
  for (auto [Number, Entry] : enumerate(Entries)) {
    Entry = entryOf(*Index->Table, Number & Index->In[0]->Range.MayBeSet);
    for (const Term *Step : reverse(Steps))
      Entry = make(Step->Op, Entry, Step->In[1]);
    if (!Entry->isConstant())
      return nullptr;
    Entry = entryOf(Table, Entry->constant());
  }

  SmallVector<unsigned, 4> Needed;
  ByteBits Fewer = filledWith(Bit::Zero);
  for (unsigned Position = 0; Position < 4; ++Position)
    if (any_of(seq(0u, LookupTable::Size), [&](unsigned Number) {
          return Entries[Number] != Entries[Number ^ 1 << Position];
        })) {
      Fewer[Needed.size()] = Inner[Position];
      Needed.push_back(Position);
    }
  LookupTable Both;
  for (unsigned Number = 0; Number < 1u << Needed.size(); ++Number) {
    unsigned Old = 0;
    for (auto [From, To] : enumerate(Needed))
      Old |= (Number >> From & 1) << To;
    append_range(Both.Contents, *Entries[Old]->Place);
  }
  return lookup(Both, wire(Fewer));
}

const Term *Terms::lookup(LookupTable Table, const Term *Index) {
  ByteRange Range;
  if (!Table.Local) {
    Table.Contents.resize(size_t(8) * LookupTable::Size, Bit::Zero);
    if (Index->isConstant())
      return entryOf(Table, Index->constant());
    if (const Term *Shorter = throughInnerTable(Table, Index))
      return Shorter;
    Range = entryOf(Table, 0)->Range;
    for (unsigned Number = 1; Number < LookupTable::Size && Number <= Index->Range.Unsigned.Max;
         ++Number)
      Range = Range | entryOf(Table, Number)->Range;
    if (Range.isConstant())
      return constant(Range.Unsigned.Min);
  }
  auto Same = find(Tables, Table);
  const LookupTable *Shared = Same != Tables.end() ? &*Same : &Tables.emplace_back(Table);
  return intern({ByteOp::Lookup, {Index}, Shared, Range, std::nullopt});
}

/// Operations that only move the bits of wires.
const Term *Terms::rewired(ByteOp Op, const Term *A, const Term *B) {
  if (!A->isWire() || !B->isWire())
    return nullptr;
  const ByteBits &From = *A->Place;
  auto Each = [&](function_ref<Bit(int)> BitAt) {
    ByteBits Result;
    for (int Index = 0; Index < 8; ++Index)
      Result[Index] = BitAt(Index);
    return wire(Result);
  };
  auto Shifted = [&](int Amount, Bit Fill) {
    return Each([&](int I) {
      return I + Amount < 0 ? Bit(Bit::Zero) : I + Amount > 7 ? Fill : From[I + Amount];
    });
  };
  if (is_contained({ByteOp::Or, ByteOp::Xor, ByteOp::Add}, Op) &&
      !(A->Range.MayBeSet & B->Range.MayBeSet))
    return Each([&](int I) { return A->Range.MayBeSet >> I & 1 ? From[I] : (*B->Place)[I]; });
  if (Op == ByteOp::Sub && A->is(0) && B->Range.MayBeSet == 1)
    return wire(filledWith((*B->Place)[0]));
  if (!B->isConstant())
    return nullptr;
  uint8_t Value = B->constant();
  if (Op == ByteOp::And)
    return Each([&](int I) { return Value >> I & 1 ? From[I] : Bit(Bit::Zero); });
  if (Op == ByteOp::Mul && isPowerOf2_32(Value))
    return Shifted(-int(Log2_32(Value)), Bit::Zero);
  if (Op == ByteOp::LShr || Op == ByteOp::AShr)
    return Shifted(Value, Op == ByteOp::AShr ? From[7] : Bit::Zero);

  // The test of one bit is that bit eight times.
  if (Op == ByteOp::Differs && !Value && isPowerOf2_32(A->Range.MayBeSet))
    return wire(filledWith(From[Log2_32(A->Range.MayBeSet)]));
  if (Op == ByteOp::UGreater && Value == 127)
    return wire(filledWith(From[7]));
  if (Op == ByteOp::SGreater && Value == 0xff)
    return inverse(wire(filledWith(From[7])));
  return nullptr;
}

const Term *Terms::withConstant(ByteOp Op, const Term *A, uint8_t Value) {
  if (!Value &&
      is_contained({ByteOp::Or, ByteOp::Xor, ByteOp::Add, ByteOp::LShr, ByteOp::AShr}, Op))
    return A;
  if ((Op == ByteOp::And && !(A->Range.MayBeSet & ~Value)) || (Op == ByteOp::Mul && Value == 1))
    return A;
  if (Op == ByteOp::Differs && !Value && A->Range.isMask())
    return A;
  if (Op == ByteOp::Differs && !Value && (A->Op == ByteOp::Xor || A->Op == ByteOp::Sub))
    return make(Op, A->In[0], A->In[1]);
  // LLVM compares the top byte of a word without masking the others, and so never for equality.
  if (Op == ByteOp::UGreater || Op == ByteOp::SGreater) {
    uint8_t Least = Op == ByteOp::SGreater ? 0x80 : 0;
    if (Value == Least)
      return make(ByteOp::Differs, A, constant(Least));
    if (Value == uint8_t(Least - 2))
      return make(ByteOp::Equal, A, constant(Least - 1));
  }
  if (Op == ByteOp::Equal && !Value && (A->isWire() || A->Op == ByteOp::Xor))
    if (const Term *Other = make(ByteOp::Differs, A, constant(0)); Other->In[0] != A)
      return inverse(Other);
  if (Op == ByteOp::Sub)
    return make(ByteOp::Add, A, constant(-Value));
  if (Op == ByteOp::And && A->Op == Op && A->In[1]->isConstant())
    return make(Op, A->In[0], constant(A->In[1]->constant() & Value));
  if (Op == ByteOp::Xor && A->Op == Op && A->In[1]->isConstant())
    return make(Op, A->In[0], constant(A->In[1]->constant() ^ Value));
  if (Op == ByteOp::Xor && A->isConstant())
    return constant(A->constant() ^ Value);
  if (std::optional<ByteOp> Opposite = oppositeOf(A);
      Opposite && Op == ByteOp::Xor && Value == 0xff)
    return make(*Opposite, A->In[1], A->In[0]);
  return nullptr;
}

const Term *Terms::simplerPair(ByteOp Op, const Term *A, const Term *B) {
  if (const Term *X = flippedBy(A, B); X && (Op == ByteOp::Sub || Op == ByteOp::SSubSat))
    return make(Op == ByteOp::Sub ? ByteOp::NegateIf : ByteOp::NegateIfSat, X, B);
  for (bool Signed : {false, true}) {
    ByteOp Least = Signed ? ByteOp::SMin : ByteOp::UMin,
           Most = Signed ? ByteOp::SMax : ByteOp::UMax;
    if (Op == ByteOp::Sub && A->Op == Most && B->Op == Least && A->In == B->In)
      return make(Signed ? ByteOp::SDistance : ByteOp::UDistance, A->In[0], A->In[1]);
    Interval Difference = A->Range.as(Signed) - B->Range.as(Signed);
    if ((Op == Least || Op == Most) && (Difference >= 0 || Difference <= 0))
      return (Difference >= 0) == (Op == Most) ? A : B;
  }
  return B->isConstant() ? withConstant(Op, A, B->constant()) : nullptr;
}

const Term *Terms::simplerSelect(const Term *Mask, const Term *Set, const Term *Clear) {
  if (Set == Clear || Mask->isConstant())
    return Mask->is(0) ? Clear : Set;
  if (Clear->is(0))
    return make(ByteOp::And, Mask, Set);
  if (Set->is(0))
    return make(ByteOp::And, inverse(Mask), Clear);
  if (isInverse(Mask) ||
      is_contained({ByteOp::Equal, ByteOp::UAtLeast, ByteOp::SAtLeast}, Mask->Op))
    return make(ByteOp::Select, inverse(Mask), Clear, Set);
  if (Set->is(0xff))
    return make(ByteOp::Or, Mask, Clear);
  if (isNegation(Set, Clear))
    return make(ByteOp::NegateIf, Clear, Mask);
  if (isNegation(Clear, Set))
    return make(ByteOp::NegateIf, Set, inverse(Mask));
  if (Mask->Op != ByteOp::UGreater && Mask->Op != ByteOp::SGreater)
    return nullptr;
  bool Signed = Mask->Op == ByteOp::SGreater;
  // These three are the same on both sides where the operands are equal, so x > 4 may be x >= 5.
  const Term *More = Mask->In[0], *Limit = Mask->In[1];
  for (const Term *Less : {Limit, Limit->isConstant() ? constant(Limit->constant() + 1) : Limit}) {
    if (Set == More && Clear == Less)
      return make(Signed ? ByteOp::SMax : ByteOp::UMax, More, Less);
    if (Set == Less && Clear == More)
      return make(Signed ? ByteOp::SMin : ByteOp::UMin, More, Less);
    if (Set == make(ByteOp::Sub, More, Less) && Clear == make(ByteOp::Sub, Less, More))
      return make(Signed ? ByteOp::SDistance : ByteOp::UDistance, More, Less);
  }
  return nullptr;
}

const Term *Terms::make(ByteOp Op, const Term *A, const Term *B, const Term *C) {
  if (isCommutative(Op) && comesBefore(B, A))
    std::swap(A, B);
  ByteRange Range = rangeOf(Op, A->Range, B->Range, C ? C->Range : ByteRange());
  if (Range.isConstant())
    return constant(Range.Unsigned.Min);

  const Term *Simpler = Op == ByteOp::Select ? simplerSelect(A, B, C) : simplerPair(Op, A, B);
  if (!Simpler)
    Simpler = rewired(Op, A, B);
  return Simpler ? Simpler : intern({Op, {A, B, C}, nullptr, Range, std::nullopt});
}

} // namespace wavefold

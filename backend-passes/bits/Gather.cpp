// Each recipe guesses its parameters from a few of the wanted bits. The draft then shows whether
// the guess gives them all, so no recipe needs a precondition to be correct.
#include "backend-passes/bits/Gather.h"

using namespace llvm;

namespace wavefold {
namespace {

bool inOneRegister(Bit A, Bit B) {
  return A.hasSource() && B.hasSource() && A.source() == B.source() &&
         A.index() / 32 == B.index() / 32;
}

/// 1 if bit \p Index and the one \p Distance above it are as far apart in their register but in
/// falling order, -1 if in rising order, and otherwise 0.
int directionAt(ArrayRef<Bit> Word, unsigned Index, unsigned Distance) {
  if (Index + Distance >= Word.size() || !inOneRegister(Word[Index], Word[Index + Distance]))
    return 0;
  unsigned Low = Word[Index].index(), High = Word[Index + Distance].index();
  return (Low == High + Distance) - (High == Low + Distance);
}

/// Whether most near bits from the register of \p Sample come in falling order. Those two apart
/// count as well, since they fall where pairs of bits are reversed, such as the bases of DNA.
bool isMirrored(ArrayRef<Bit> Word, Bit Sample) {
  int Balance = 0;
  for (auto [Index, B] : enumerate(Word))
    if (inOneRegister(B, Sample))
      Balance += directionAt(Word, Index, 1) + directionAt(Word, Index, 2);
  return Balance > 0;
}

/// A register, perhaps reversed, shifted right by Shift (left if that is negative).
struct Shifted {
  unsigned Register;
  int Shift;
  bool operator==(Shifted Other) const {
    return Register == Other.Register && Shift == Other.Shift;
  }
};

class WordGather {
public:
  WordGather(Draft &Code, ArrayRef<Bit> Word, bool Scalar)
      : Code(Code), Wanted(Word), Scalar(Scalar) {
    Wanted.resize(32, Bit::Any);
  }

  Value *run() {
    if (!findFields())
      return nullptr;
    using Recipe = Value *(WordGather::*)();
    // Of two that cost the same, the earlier wins.
    static constexpr Recipe Recipes[] = {&WordGather::funnelShift,  &WordGather::packHalves,
                                         &WordGather::permuteBytes, &WordGather::joinFields,
                                         &WordGather::spread,       &WordGather::swapBytesInScalar};
    Recipe Best = nullptr;
    Cost Least;
    for (Recipe Try : Recipes) {
      size_t Mark = Code.mark();
      if (follow(Try))
        if (Cost Price = Code.costSince(Mark); !Best || Price < Least)
          std::tie(Best, Least) = std::pair(Try, Price);
      Code.rollBack(Mark);
    }
    return Best ? follow(Best) : nullptr;
  }

private:
  struct Register {
    Bit Sample;
    bool Mirrored;
    Value *Read = nullptr;
  };

  /// The wanted bits that one shift of one register puts in place.
  struct Field {
    Shifted From;
    uint32_t Mask = 0;
    /// The wanted bit that those above it repeat.
    std::optional<int> Sign = std::nullopt;
  };

  /// More registers or fields than this never beat what was written.
  static constexpr unsigned MaxParts = 8;

  Value *follow(Value *(WordGather::*Recipe)()) {
    for (Register &R : Registers)
      R.Read = nullptr;
    Value *Guess = (this->*Recipe)();
    return Guess ? withConstants(Guess, Wanted) : nullptr;
  }

  /// The shift that brings wanted bit \p Index to position \p To.
  Shifted origin(unsigned Index, int To) {
    Bit B = Wanted[Index];
    auto *R = find_if(Registers, [&](const Register &R) { return inOneRegister(R.Sample, B); });
    if (R == Registers.end())
      R = &Registers.emplace_back(Register{B, isMirrored(Wanted, B)});
    int Position = R->Mirrored ? 31 - B.index() % 32 : B.index() % 32;
    return {unsigned(R - Registers.begin()), Position - To};
  }

  bool findFields() {
    Field *Current = nullptr;
    for (int Index = 0; Index < 32 && Fields.size() <= MaxParts; ++Index) {
      if (!Wanted[Index].hasSource())
        continue;
      if (Index && Wanted[Index] == Wanted[Index - 1]) {
        Current->Sign = Current->Sign.value_or(Index - 1);
      } else {
        Shifted From = origin(Index, Index);
        Current = find_if(Fields, [&](const Field &F) { return F.From == From && !F.Sign; });
        if (Current == Fields.end())
          Current = &Fields.emplace_back(Field{From});
      }
      Current->Mask |= 1u << Index;
    }
    return Fields.size() <= MaxParts;
  }

  Value *read(Shifted From) {
    Register &R = Registers[From.Register];
    if (!R.Read) {
      R.Read = Code.wordHolding(R.Sample);
      if (R.Mirrored)
        R.Read = Code.CreateUnaryIntrinsic(Intrinsic::bitreverse, R.Read);
    }
    if (!From.Shift)
      return R.Read;
    return From.Shift > 0 ? Code.CreateLShr(R.Read, From.Shift)
                          : Code.CreateShl(R.Read, -From.Shift);
  }

  /// Clears and sets the bits of \p Guess that \p Goal wants constant. Null if others are wrong.
  Value *withConstants(Value *Guess, ArrayRef<Bit> Goal) {
    Bits Have = Code.bitsOf(Guess);
    uint32_t Keep = 0, Set = 0;
    bool Clear = false;
    for (auto [Index, B] : enumerate(Goal)) {
      if (Have[Index].satisfies(B))
        Keep |= uint32_t(B.hasSource() || B == Bit::One) << Index;
      else if (B == Bit::One)
        Set |= 1u << Index;
      else if (B == Bit::Zero)
        Clear = true;
      else
        return nullptr;
    }
    if (Clear)
      Guess = Code.CreateAnd(Guess, Keep);
    return Set ? Code.CreateOr(Guess, Set) : Guess;
  }

  std::optional<unsigned> firstSourceIn(unsigned Start, unsigned Size) const {
    for (unsigned Index = Start; Index < Start + Size; ++Index)
      if (Wanted[Index].hasSource())
        return Index;
    return std::nullopt;
  }

  /// Shifts and masks: v_bfe, v_bfi, v_lshl_or and the like.
  Value *joinFields() { return join(Fields, nullptr); }

  Value *join(ArrayRef<Field> Parts, Value *Joined) {
    for (const Field &F : Parts) {
      Value *Part = nullptr;
      if (F.Sign) {
        Part = read({F.From.Register, F.From.Shift + *F.Sign - 31});
        Part = Code.CreateAShr(Part, 31 - *F.Sign);
      } else {
        Part = read(F.From);
      }
      Bits Goal = Wanted;
      for (auto [Index, B] : enumerate(Goal))
        if (B.hasSource() && !(F.Mask >> Index & 1))
          B = Bit::Zero;
        else if (B == Bit::One)
          B = Bit::Any;
      Part = withConstants(Part, Goal);
      if (!Part)
        return nullptr;
      Joined = Joined ? Code.CreateOr(Part, Joined) : Part;
    }
    return Joined ? Joined : Code.getInt32(0);
  }

  /// Several fields from a few neighbouring bits: one multiply makes a copy of those for each.
  Value *spread() {
    if (Fields.size() < 3 || any_of(Fields, [](const Field &F) { return F.Sign; }))
      return nullptr;
    // The register with the most fields is spread, and the others are joined to it.
    auto CountIn = [&](const Field &Of) {
      return count_if(Fields, [&](const Field &F) { return F.From.Register == Of.From.Register; });
    };
    unsigned Chosen = std::max_element(Fields.begin(), Fields.end(), [&](auto &A, auto &B) {
                        return CountIn(A) < CountIn(B);
                      })->From.Register;
    SmallVector<Field, 4> Copies, Others;
    for (const Field &F : Fields)
      (F.From.Register == Chosen ? Copies : Others).push_back(F);

    uint32_t Window = 0, Places = 0;
    for (const Field &F : Copies) {
      Window |= rotl(F.Mask, F.From.Shift);
      Places |= F.Mask;
    }
    // The window comes down to bit 0, and goes up again only as far as the factor needs.
    int Low = countr_zero(Window);
    uint64_t Factor = 0;
    for (const Field &F : Copies) {
      if (Low < F.From.Shift)
        return nullptr;
      Factor |= uint64_t(1) << (Low - F.From.Shift);
    }
    int Rise = isUInt<24>(Factor) || Scalar ? 0 : countr_zero(Factor);
    Factor >>= Rise;
    if (popcount(Factor) < 3 || !isUIntN(Scalar ? 32 : 24, Factor | Window >> Low))
      return nullptr;
    Value *Masked = Code.CreateAnd(read({Chosen, Low}), Window >> Low);
    size_t Mark = Code.mark();
    Value *Product = Code.CreateMul(Masked, Code.getInt32(Factor));
    // Copies that overlap would carry. Then every second one is made by a shift and an or.
    if (is_contained(Code.bitsOf(Product), Bit::Unknown)) {
      unsigned First = countr_zero(Factor), Gap = countr_zero(Factor & (Factor - 1)) - First;
      Code.rollBack(Mark);
      Product = Code.CreateMul(Masked, Code.getInt32(Factor / ((uint64_t(1) << Gap) + 1)));
      Product = Code.CreateOr(Code.CreateShl(Product, Gap), Product);
    }
    Product = Code.CreateAnd(Product, Places >> Rise);
    return join(Others, Rise ? Code.CreateShl(Product, Rise) : Product);
  }

  /// v_alignbit_b32
  Value *funnelShift() {
    if (Scalar || Fields.size() != 2 || Fields[0].From.Shift - Fields[1].From.Shift != 32)
      return nullptr;
    Value *Low = read({Fields[0].From.Register, 0}), *High = read({Fields[1].From.Register, 0});
    return Code.CreateIntrinsic(Code.getInt32Ty(), Intrinsic::fshr,
                                {High, Low, Code.getInt32(Fields[0].From.Shift)});
  }

  Value *pack(Value *Low, Value *High) {
    Type *Half = Code.getInt16Ty();
    Value *Pair = PoisonValue::get(FixedVectorType::get(Half, 2));
    Pair = Code.CreateInsertElement(Pair, Code.CreateTrunc(Low, Half), uint64_t(0));
    Pair = Code.CreateInsertElement(Pair, Code.CreateTrunc(High, Half), 1);
    return Code.CreateBitCast(Pair, Code.getInt32Ty());
  }

  /// s_pack. Of 16-bit vector values LLVM makes a permute, or uses the halves of a register.
  Value *packHalves() {
    std::optional<unsigned> Low = firstSourceIn(0, 16), High = firstSourceIn(16, 16);
    auto IsHalf = [&](const Register &R) {
      return Code.Sources.sourceOf(R.Sample)->getType()->isIntegerTy(16) && !R.Mirrored;
    };
    if (!Low || !High || Fields.size() != 2 || (!Scalar && !all_of(Registers, IsHalf)))
      return nullptr;
    Value *First = read(origin(*Low, *Low));
    return pack(First, read(origin(*High, *High - 16)));
  }

  /// The scalar unit has no byte permute, and LLVM would send a plain swap to the vector unit.
  Value *swapBytesInScalar() {
    if (!Scalar || Registers.size() != 1 || Fields.size() < 2)
      return nullptr;
    Value *Word = read({0, 0});
    Value *Difference = Code.CreateAnd(Code.CreateXor(Word, Code.CreateLShr(Word, 8)), 0x00ff00ff);
    Value *Swapped = Code.CreateXor(Word, Code.CreateMul(Difference, Code.getInt32(0x101)));
    Bits Before = Code.bitsOf(Word), After;
    for (unsigned Index = 0; Index < 32; ++Index)
      After.push_back(Before[Index ^ 8]);
    Code.declare(Swapped, After);
    Value *High = Code.CreateLShr(Swapped, 16);
    // The halves are exchanged too, unless they are right already.
    return satisfies(After, Wanted) ? Swapped : pack(High, Swapped);
  }

  struct BytePick {
    /// An index into the operands, or none for a constant.
    std::optional<unsigned> Operand;
    /// As if the operand were the permute's second.
    unsigned Selector;
  };

  BytePick pickByte(unsigned Start, SmallVectorImpl<Shifted> &Operands) {
    std::optional<unsigned> First = firstSourceIn(Start, 8);
    if (!First)
      return {std::nullopt,
              count(ArrayRef(Wanted).slice(Start, 8), Bit::One) == 8 ? PermOnes : PermZero};
    Shifted From = origin(*First, *First - Start);
    unsigned Selector = 0;
    if (*First < Start + 7 && Wanted[*First] == Wanted[*First + 1]) {
      int Position = origin(*First, 0).Shift;
      Selector = PermFirstSign + Position / 16;
      From.Shift = Position % 16 - 15;
    } else if (From.Shift >= 0) {
      Selector = From.Shift / 8;
      From.Shift %= 8;
    }
    if (!is_contained(Operands, From))
      Operands.push_back(From);
    return {find(Operands, From) - Operands.begin(), Selector};
  }

  /// Takes the picks from operands \p High and \p Low. The other bytes are constants.
  Value *permute(ArrayRef<BytePick> Picks, ArrayRef<Value *> Operands, unsigned High,
                 unsigned Low) {
    uint32_t Selector = 0;
    for (unsigned Byte = 0; Byte < 4; ++Byte) {
      BytePick Pick = Byte < Picks.size() ? Picks[Byte] : BytePick{std::nullopt, PermZero};
      if (Pick.Operand == High)
        Pick.Selector += Pick.Selector < PermFirstSign ? 4 : 2;
      else if (Pick.Operand && Pick.Operand != Low)
        Pick.Selector = PermZero;
      Selector |= Pick.Selector << Byte * 8;
    }
    if (Selector == 0x07060504)
      return Operands[High];
    // These selectors need no literal if they name the second operand.
    if (High == Low && (Selector & ~3u) == 0x04040404)
      Selector &= 3;
    return Code.perm(Operands[High], Operands[Low], Selector);
  }

  /// v_perm_b32, once for each operand after the first.
  Value *permuteBytes() {
    if (Scalar || Fields.empty())
      return nullptr;
    SmallVector<Shifted, 4> Origins;
    SmallVector<BytePick, 4> Picks;
    for (unsigned Start = 0; Start < 32; Start += 8)
      Picks.push_back(pickByte(Start, Origins));
    SmallVector<Value *, 4> Operands;
    for (Shifted From : Origins)
      Operands.push_back(read(From));

    // The two halves often share a selector this way.
    if (Operands.size() == 4) {
      Value *Low = permute(ArrayRef(Picks).take_front(2), Operands, 0, 1);
      Value *High = permute(ArrayRef(Picks).take_back(2), Operands, 2, 3);
      return Code.CreateOr(Code.CreateShl(High, 16), Low);
    }
    Operands[0] = permute(Picks, Operands, 0, Operands.size() > 1);
    if (Operands.size() < 3)
      return Operands[0];
    for (auto [Byte, Pick] : enumerate(Picks))
      if (Pick.Operand && Pick.Operand != 2u)
        Pick = {0, unsigned(Byte)};
    return permute(Picks, Operands, 0, 2);
  }

  Draft &Code;
  Bits Wanted;
  bool Scalar;
  SmallVector<Register, 4> Registers;
  SmallVector<Field, 4> Fields;
};

} // namespace

bool hasMirroredBits(ArrayRef<Bit> Wanted) {
  for (unsigned Start = 0; Start < Wanted.size(); Start += 32) {
    ArrayRef<Bit> Word = wordAt(Wanted, Start);
    for (auto [Index, B] : enumerate(Word))
      if ((directionAt(Word, Index, 1) > 0 || directionAt(Word, Index, 2) > 0) &&
          isMirrored(Word, B))
        return true;
  }
  return false;
}

Value *gather(Draft &Code, ArrayRef<Bit> Wanted, Type *Ty, bool Scalar) {
  unsigned Count = divideCeil(Wanted.size(), 32);
  Value *Whole = PoisonValue::get(FixedVectorType::get(Code.getInt32Ty(), Count));
  for (unsigned Index = 0; Index < Count; ++Index) {
    Value *Word = WordGather(Code, wordAt(Wanted, Index * 32), Scalar).run();
    if (!Word)
      return nullptr;
    Whole = Count == 1 ? Word : Code.CreateInsertElement(Whole, Word, Index);
  }
  if (Wanted.size() % 32)
    Whole = Code.CreateTrunc(Code.CreateBitCast(Whole, Code.getIntNTy(Count * 32)),
                             Code.getIntNTy(Wanted.size()));
  Whole = Code.CreateBitCast(Whole, Ty);
  return satisfies(Code.bitsOf(Whole), Wanted) ? Whole : nullptr;
}

} // namespace wavefold

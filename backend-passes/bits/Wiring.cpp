#include "backend-passes/bits/Wiring.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

unsigned trackedWidth(const Type *Ty) {
  if (!Ty->isIntOrIntVectorTy() || Ty->isScalableTy() || Ty->getScalarSizeInBits() == 1)
    return 0;
  uint64_t Width = Ty->getPrimitiveSizeInBits().getFixedValue();
  return Width <= Bit::MaxWidth ? Width : 0;
}

bool satisfies(ArrayRef<Bit> Actual, ArrayRef<Bit> Wanted) {
  for (auto [Index, B] : enumerate(Wanted))
    if (!(Index < Actual.size() ? Actual[Index] : Bit()).satisfies(B))
      return false;
  return true;
}

Bits bitsOfConstant(const Constant &C) {
  unsigned Width = trackedWidth(C.getType()), Size = C.getType()->getScalarSizeInBits();
  Bits Result;
  for (unsigned Index = 0; Index < Width / Size; ++Index) {
    const Constant *Element = C.getType()->isVectorTy() ? C.getAggregateElement(Index) : &C;
    if (auto *Number = dyn_cast_or_null<ConstantInt>(Element))
      for (unsigned I = 0; I < Size; ++I)
        Result.push_back(Number->getValue()[I] ? Bit::One : Bit::Zero);
    else
      Result.append(Size, isa_and_nonnull<PoisonValue>(Element) ? Bit::Any : Bit::Unknown);
  }
  return Result;
}

namespace {

using MaybeBits = std::optional<Bits>;

std::optional<APInt> numberOf(ArrayRef<Bit> Value) {
  APInt Number(Value.size(), 0);
  for (auto [Index, B] : enumerate(Value)) {
    if (B != Bit::Zero && B != Bit::One)
      return std::nullopt;
    Number.setBitVal(Index, B == Bit::One);
  }
  return Number;
}

/// \p Size bits of \p Value from \p Start, with zeros below it and \p Fill above it.
Bits window(ArrayRef<Bit> Value, int Start, unsigned Size, Bit Fill = Bit::Zero) {
  Bits Result;
  for (int I = Start; I < Start + int(Size); ++I)
    Result.push_back(I < 0 ? Bit::Zero : I < int(Value.size()) ? Value[I] : Fill);
  return Result;
}

Bits concatenate(ArrayRef<Bit> Low, ArrayRef<Bit> High) {
  Bits Result(Low);
  append_range(Result, High);
  return Result;
}

/// And or or: \p Neutral is the constant that leaves the other bit as it is. The opposite constant
/// wins even over poison, which Clang 19 puts in the padding of a three-element vector.
Bits logic(ArrayRef<Bit> Left, ArrayRef<Bit> Right, Bit Neutral) {
  Bit Deciding = Neutral == Bit::Zero ? Bit::One : Bit::Zero;
  Bits Result;
  for (auto [A, B] : zip(Left, Right)) {
    if (A == Deciding || B == Deciding)
      Result.push_back(Deciding);
    else if (A == B || B == Neutral || A == Bit::Any)
      Result.push_back(A);
    else if (A == Neutral || B == Bit::Any)
      Result.push_back(B);
    else
      Result.push_back(Bit::Unknown);
  }
  return Result;
}

/// Where one of two bits is always 0, add and xor are or.
MaybeBits disjointSum(ArrayRef<Bit> Left, ArrayRef<Bit> Right) {
  for (auto [A, B] : zip(Left, Right))
    if (A != Bit::Zero && B != Bit::Zero)
      return std::nullopt;
  return logic(Left, Right, Bit::Zero);
}

MaybeBits carryFreeProduct(ArrayRef<Bit> Value, const APInt &Factor) {
  MaybeBits Sum = Bits(Value.size(), Bit::Zero);
  for (unsigned I = 0; Sum && I < Value.size(); ++I)
    if (Factor[I])
      Sum = disjointSum(*Sum, window(Value, -int(I), Value.size()));
  return Sum;
}

/// x % (2^k - 1) is the sum of the k-bit digits of x, as long as that stays below the modulus.
MaybeBits digitSum(ArrayRef<Bit> Value, const APInt &Modulus) {
  if (!Modulus.isMask())
    return std::nullopt;
  unsigned Digit = Modulus.countr_one();
  MaybeBits Sum = Bits(Digit, Bit::Zero);
  for (unsigned Start = 0; Sum && Start < Value.size(); Start += Digit)
    Sum = disjointSum(*Sum, window(Value, Start, Digit));
  if (!Sum || !is_contained(*Sum, Bit::Zero))
    return std::nullopt;
  return window(*Sum, 0, Value.size());
}

Bits permute(ArrayRef<Bit> Table, const APInt &Selector) {
  Bits Result;
  for (unsigned Start = 0; Start < 32; Start += 8) {
    unsigned Choice = Selector.extractBitsAsZExtValue(8, Start);
    if (Choice < PermFirstSign)
      append_range(Result, Table.slice(Choice * 8, 8));
    else if (Choice < PermZero)
      Result.append(8, Table[(Choice - PermFirstSign) * 16 + 15]);
    else
      Result.append(8, Choice == PermZero ? Bit::Zero : Bit::One);
  }
  return Result;
}

MaybeBits wireIntrinsic(Intrinsic::ID Id, ArrayRef<ArrayRef<Bit>> In) {
  unsigned Size = In[0].size();
  if (Id == Intrinsic::bitreverse)
    return Bits(reverse(In[0]));
  if (Id == Intrinsic::bswap) {
    Bits Result;
    for (unsigned End = Size; End; End -= 8)
      append_range(Result, In[0].slice(End - 8, 8));
    return Result;
  }
  std::optional<APInt> Control = numberOf(In[2]);
  if (!Control)
    return std::nullopt;
  Bits Pair = concatenate(In[1], In[0]);
  if (Id == Intrinsic::amdgcn_perm)
    return permute(Pair, *Control);
  unsigned Amount = Control->urem(Size);
  return window(Pair, Id == Intrinsic::fshr ? Amount : Size - Amount, Size);
}

/// One element of the result, from that element of each operand.
MaybeBits wireElement(const Instruction &I, ArrayRef<ArrayRef<Bit>> In) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return wireIntrinsic(Call->getIntrinsicID(), In);

  unsigned Size = I.getType()->getScalarSizeInBits(), Opcode = I.getOpcode();
  Bit Fill = Opcode == Instruction::SExt || Opcode == Instruction::AShr ? In[0].back() : Bit::Zero;
  if (I.isCast())
    return window(In[0], 0, Size, Fill);
  if (Opcode == Instruction::And || Opcode == Instruction::Or)
    return logic(In[0], In[1], Opcode == Instruction::And ? Bit::One : Bit::Zero);
  if (Opcode == Instruction::Add || Opcode == Instruction::Xor)
    return disjointSum(In[0], In[1]);

  std::optional<APInt> Number = numberOf(In[1]);
  if (!Number)
    return std::nullopt;
  if (Opcode == Instruction::Mul)
    return carryFreeProduct(In[0], *Number);
  if (Opcode == Instruction::URem)
    return digitSum(In[0], *Number);
  if (Number->uge(Size))
    return std::nullopt;
  int Amount = Number->getZExtValue();
  return window(In[0], Opcode == Instruction::Shl ? -Amount : Amount, Size, Fill);
}

bool worksByElement(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained<Intrinsic::ID>({Intrinsic::bitreverse, Intrinsic::bswap, Intrinsic::fshl,
                                        Intrinsic::fshr, Intrinsic::amdgcn_perm},
                                       Call->getIntrinsicID());
  return I.isShift() || I.isBitwiseLogicOp() || isa<TruncInst, ZExtInst, SExtInst>(I) ||
         is_contained({Instruction::Add, Instruction::Mul, Instruction::URem}, I.getOpcode());
}

MaybeBits wireByElement(const Instruction &I, BitsOfValue BitsOf) {
  SmallVector<Bits, 3> Operands;
  for (Value *Operand : isa<CallInst>(I) ? cast<CallInst>(I).args() : I.operands())
    Operands.push_back(BitsOf(Operand));
  unsigned Count = trackedWidth(I.getType()) / I.getType()->getScalarSizeInBits();
  Bits Result;
  for (unsigned Index = 0; Index < Count; ++Index) {
    SmallVector<ArrayRef<Bit>, 3> In;
    for (ArrayRef<Bit> Operand : Operands)
      In.push_back(Operand.slice(Operand.size() / Count * Index, Operand.size() / Count));
    MaybeBits Element = wireElement(I, In);
    if (!Element)
      return std::nullopt;
    append_range(Result, *Element);
  }
  return Result;
}

MaybeBits wireVectorAccess(const Instruction &I, BitsOfValue BitsOf) {
  unsigned Size = I.getType()->getScalarSizeInBits();
  Bits Vector = BitsOf(I.getOperand(0));
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    Bits Both = concatenate(Vector, BitsOf(I.getOperand(1))), Result;
    for (int Index : Shuffle->getShuffleMask())
      append_range(Result, Index < 0 ? Bits(Size, Bit::Any) : window(Both, Index * Size, Size));
    return Result;
  }
  auto *Index = dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  if (!Index || Index->uge(Vector.size() / Size))
    return std::nullopt;
  unsigned Start = Index->getZExtValue() * Size;
  if (isa<ExtractElementInst>(I))
    return window(Vector, Start, Size);
  copy(BitsOf(I.getOperand(1)), Vector.begin() + Start);
  return Vector;
}

/// Whole % 2^Split * LowFactor + Whole / 2^Split * HighFactor
struct SplitSum {
  Instruction *Product;
  Value *Whole;
  unsigned Split;
  APInt LowFactor, HighFactor;
};

std::optional<SplitSum> matchSplitSum(const Instruction &I) {
  Instruction *Product = nullptr;
  Value *Whole = nullptr, *Rest = nullptr;
  const APInt *Split = nullptr, *Factor = nullptr, *Scale = nullptr;
  auto Quotient = m_Mul(m_LShr(m_Value(Whole), m_APInt(Split)), m_APInt(Factor));
  if (!I.getType()->isIntegerTy() ||
      !match(&I, m_c_Add(m_CombineAnd(m_Instruction(Product), Quotient), m_Value(Rest))) ||
      Split->uge(Split->getBitWidth()))
    return std::nullopt;
  APInt Low(Factor->getBitWidth(), 1);
  if (match(Rest, m_Shl(m_Specific(Whole), m_APInt(Scale))))
    Low <<= *Scale;
  else if (match(Rest, m_Mul(m_Specific(Whole), m_APInt(Scale))))
    Low = *Scale;
  else if (Rest != Whole)
    return std::nullopt;
  return SplitSum{Product, Whole, unsigned(Split->getZExtValue()), Low, *Factor + Low.shl(*Split)};
}

MaybeBits wireSplitSum(const SplitSum &Sum, BitsOfValue BitsOf) {
  Bits Whole = BitsOf(Sum.Whole);
  MaybeBits Low = carryFreeProduct(window(ArrayRef(Whole).take_front(Sum.Split), 0, Whole.size()),
                                   Sum.LowFactor);
  MaybeBits High = carryFreeProduct(window(Whole, Sum.Split, Whole.size()), Sum.HighFactor);
  return Low && High ? disjointSum(*Low, *High) : std::nullopt;
}

} // namespace

Instruction *quotientProductIn(const Instruction &Sum) {
  std::optional<SplitSum> Parts = matchSplitSum(Sum);
  return Parts ? Parts->Product : nullptr;
}

std::optional<Bits> wire(const Instruction &I, BitsOfValue BitsOf) {
  if (!trackedWidth(I.getType()) || !I.getNumOperands() ||
      !trackedWidth(I.getOperand(0)->getType()))
    return std::nullopt;
  if (isa<BitCastInst>(I))
    return BitsOf(I.getOperand(0));
  if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
    return wireVectorAccess(I, BitsOf);
  if (std::optional<SplitSum> Sum = matchSplitSum(I))
    if (MaybeBits Result = wireSplitSum(*Sum, BitsOf))
      return Result;
  return worksByElement(I) ? wireByElement(I, BitsOf) : std::nullopt;
}

} // namespace wavefold

#include "backend-passes/packed/ByteReader.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {

static ByteOp logicOf(const Instruction &I) {
  if (I.getOpcode() == Instruction::Xor)
    return ByteOp::Xor;
  return I.getOpcode() == Instruction::And ? ByteOp::And : ByteOp::Or;
}

unsigned ByteReader::Element::width() const { return Of->getType()->getScalarSizeInBits(); }

ByteReader::Element ByteReader::Element::operand(unsigned Number) const {
  Value *Operand = cast<User>(Of)->getOperand(Number);
  return {Operand, Operand->getType()->isVectorTy() ? Index : 0};
}

Bits ByteReader::definedBitsOf(Value *V) {
  Bits All = Sources.of(V);
  std::replace(All.begin(), All.end(), Bit(Bit::Any), Bit(Bit::Zero));
  MetUnknownBits |= All.empty() || is_contained(All, Bit::Unknown);
  return All;
}

const Term *ByteReader::byteOf(Value *V, int Start) {
  Bits All = definedBitsOf(V);
  ByteBits Place;
  for (int Index = 0; Index < 8; ++Index) {
    int From = Start + Index;
    Place[Index] = From < 0 || From >= int(All.size()) ? Bit::Zero : All[From];
  }
  const Term *Result = joinFields(Place);
  if (!Result->Place)
    Result->Place = Place;
  return Result;
}

const Term *ByteReader::byteIn(Element E, int Start) {
  return byteOf(E.Of, int(E.Index * E.width()) + Start);
}

/// A field is the bits that one shift of one element brings to their places.
const Term *ByteReader::joinFields(const ByteBits &Place) {
  ByteBits Rest = Place;
  const Term *Result = Pool.constant(0);
  ByteRange Known;
  uint8_t Seen = 0;
  for (int First = 0; First < 8; ++First) {
    if (!Place[First].hasSource() || Seen >> First & 1)
      continue;
    Value *Source = Sources.sourceOf(Place[First]);
    unsigned Width = Source->getType()->getScalarSizeInBits();
    Element E = {Source, Place[First].index() / Width};
    int Start = int(Place[First].index() % Width) - First;

    // A bit that is 0 in the source too needs no mask.
    Bits Own = Sources.of(Source);
    uint8_t Field = 0, Keep = 0;
    for (int Index = std::max(0, -Start); Index < 8 && Start + Index < int(Width); ++Index) {
      Bit There = Own[E.Index * Width + Start + Index];
      Field |= (There == Place[Index] && There.hasSource()) << Index;
      Keep |= (There == Place[Index]) << Index;
    }
    Seen |= Field;
    if (Keep == 0xff && Start % 8 == 0)
      Known = Ranges.ofLoad(Source);

    const Term *Byte = fieldOf(E, Start, Field);
    if (!Byte)
      continue;
    Result = Pool.make(ByteOp::Or, Result, Pool.make(ByteOp::And, Byte, Pool.constant(Keep)));
    for (int Index = 0; Index < 8; ++Index)
      if (Field >> Index & 1)
        Rest[Index] = Bit::Zero;
  }
  // Copies of a sign bit would each be a field.
  if (int Copies = 8 - int(signedWidthOf(Place)); Copies && Rest != Place) {
    ByteBits Raised;
    for (int Index = 0; Index < 8; ++Index)
      Raised[Index] = Index < Copies ? Bit::Zero : Place[Index - Copies];
    return Pool.make(ByteOp::AShr, joinFields(Raised), Pool.constant(Copies));
  }
  return Rest == Place ? Pool.wire(Place, Known) : Pool.make(ByteOp::Or, Result, Pool.wire(Rest));
}

const Term *ByteReader::fieldOf(Element E, int Start, uint8_t Wanted) {
  const Term *Byte = computedByte(E, Start);
  // The wanted bits may all be in the low byte, though the next one is not understood.
  if (!Byte && Start && Start + int(Log2_32(Wanted)) < 8)
    if (const Term *Low = computedByte(E, 0))
      Byte = Start > 0 ? Pool.make(ByteOp::LShr, Low, Pool.constant(Start))
                       : Pool.make(ByteOp::Mul, Low, Pool.constant(1 << -Start));
  return Byte;
}

const Term *ByteReader::computedByte(Element E, int Start) {
  auto *I = dyn_cast<Instruction>(E.Of);
  if (!I)
    return nullptr;
  if (auto Place = Computed.find({I, E.Index, Start}); Place != Computed.end())
    return Place->second;

  const Term *Result = bounded([&]() -> const Term * {
    auto Operand = [&](unsigned Number) { return byteIn(E.operand(Number), Start); };
    if (I->isBitwiseLogicOp()) {
      const Term *A = Operand(0), *B = Operand(1);
      return Pool.make(logicOf(*I), A, B);
    }
    if (isa<SelectInst>(I)) {
      const Term *Mask = maskOf(E.operand(0)), *Set = Mask ? Operand(1) : nullptr;
      return Mask ? Pool.make(ByteOp::Select, Mask, Set, Operand(2)) : nullptr;
    }
    if (isa<SExtInst>(I) && E.operand(0).width() == 1)
      return maskOf(E.operand(0));
    if (I->getOpcode() == Instruction::LShr && !Start && !isa<Constant>(I->getOperand(1)))
      return lookupByShift(E);
    if (I->getOpcode() == Instruction::Mul && !Start && !isa<Constant>(I->getOperand(1))) {
      const Term *A = Operand(0);
      return Pool.make(ByteOp::Mul, A, Operand(1));
    }
    std::optional<ByteSum> Sum = arithmeticOf(E);
    if (Sum)
      Sum = Start < 0 ? *Sum * (1 << -Start) : Sum->shiftedRight(Start);
    return Sum ? Sum->lowByte() : nullptr;
  });
  return Computed[{I, E.Index, Start}] = Result;
}

const Term *ByteReader::lookupOf(Element E) {
  std::optional<TableRead> Read;
  if (auto *Load = dyn_cast<LoadInst>(E.Of)) {
    Read = matchTableRead(*Load);
  } else if (Value *Vector = E.operand(0).Of;
             E.width() == 8 && trackedWidth(Vector->getType()) == 8 * LookupTable::Size) {
    Read = {{definedBitsOf(Vector)}, E.operand(1).Of, false};
  }
  unsigned Width = Read ? trackedWidth(Read->Index->getType()) : 0;
  if (Width < 8)
    return nullptr;
  const Term *Index = byteOf(Read->Index, 0);
  if (Read->IsPart) {
    for (unsigned Start = 8; Start < Width; Start += 8)
      if (!byteOf(Read->Index, int(Start))->is(0))
        return nullptr;
    if (Index->Range.Unsigned.Max >= LookupTable::Size)
      return nullptr;
  }
  return Pool.lookup(Read->Table, Index);
}

/// table >> 8 * index, which is also what the rule byte-table leaves.
const Term *ByteReader::lookupByShift(Element E) {
  Value *Amount = E.operand(1).Of;
  if (!Amount->getType()->isIntegerTy(32) && !Amount->getType()->isIntegerTy(64))
    return nullptr;
  if (!satisfies(Sources.of(Amount), Bits(3, Bit::Zero)))
    return nullptr;
  const Term *Index = Pool.make(ByteOp::And, byteOf(Amount, 3), Pool.constant(E.width() / 8 - 1));
  return Pool.lookup({definedBitsOf(E.operand(0).Of)}, Index);
}

const Term *ByteReader::maskOf(Element E) {
  if (auto *C = dyn_cast<Constant>(E.Of)) {
    C = C->getType()->isVectorTy() ? C->getAggregateElement(E.Index) : C;
    return isa_and_nonnull<ConstantInt>(C) ? Pool.constant(C->isNullValue() ? 0 : 0xff) : nullptr;
  }
  return bounded([&]() -> const Term * {
    uint64_t Index = 0;
    if (isa<InsertElementInst, ShuffleVectorInst>(E.Of)) {
      Value *Scalar = findScalarElement(E.Of, E.Index);
      return Scalar ? maskOf({Scalar, 0}) : nullptr;
    }
    if (auto *Compare = dyn_cast<ICmpInst>(E.Of))
      return comparisonOf(*Compare, E);
    if (isa<TruncInst>(E.Of) && trackedWidth(E.operand(0).Of->getType()))
      return Pool.make(ByteOp::Differs,
                       Pool.make(ByteOp::And, byteIn(E.operand(0), 0), Pool.constant(1)),
                       Pool.constant(0));
    if (match(E.Of, m_ExtractElt(m_Value(), m_ConstantInt(Index)))) {
      auto *Vector = dyn_cast<FixedVectorType>(E.operand(0).Of->getType());
      return Vector && Index < Vector->getNumElements() ? maskOf({E.operand(0).Of, unsigned(Index)})
                                                        : nullptr;
    }
    auto *I = dyn_cast<Instruction>(E.Of);
    if (!I || (!I->isBitwiseLogicOp() && !isa<SelectInst>(I)))
      return nullptr;
    std::array<const Term *, 3> In = {};
    for (unsigned Number = 0; Number < I->getNumOperands(); ++Number)
      if (In[Number] = maskOf(E.operand(Number)); !In[Number])
        return nullptr;
    return Pool.make(isa<SelectInst>(I) ? ByteOp::Select : logicOf(*I), In[0], In[1], In[2]);
  });
}

} // namespace wavefold

#include "backend-passes/packed/StockCost.h"

#include "backend-passes/packed/Expression.h"
#include "backend-passes/packed/Tables.h"
#include "lowering/Compat.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// The price of some work on one element, in quarters of an instruction. The prices follow the
/// code that LLVM 22 and the rule sdwa make of random expressions, of which nine in ten cost more.
struct ElementPrice {
  /// Where SDWA writes each byte in place, where it only reads them, and without it.
  uint8_t InPlace, Selects, Plain;
};

constexpr ElementPrice Free = {0, 0, 0};
constexpr ElementPrice ReadByte = {1, 1, 4}, ReadSignedByte = {3, 2, 5}, ReadField = {4, 4, 4};
constexpr ElementPrice PlaceField = {0, 0, 1}, Join = {2, 4, 3};
constexpr ElementPrice Arithmetic = {2, 2, 3}, NarrowSigned = {5, 6, 8}, Saturate = {8, 7, 11};
constexpr ElementPrice Compare = {4, 4, 4}, Choose = {6, 5, 6}, Load = {8, 8, 8},
                       LookUp = {6, 6, 6};
constexpr ElementPrice Unpack = {0, 1, 2}, Pack = {1, 2, 2}, Widen = {2, 1, 2},
                       VectorShift = {3, 3, 4};
constexpr ElementPrice VectorBytes = {4, 4, 7}, VectorHalves = {1, 2, 2}, VectorWords = {2, 3, 4};

unsigned elementsOf(const Value &V) {
  auto *Vector = dyn_cast<FixedVectorType>(V.getType());
  return Vector ? Vector->getNumElements() : 1;
}

class StockCostEstimator {
public:
  StockCostEstimator(ArrayRef<Instruction *> Dying, BitSources &Sources, const Target &GPU)
      : Root(Dying.front()), IsDying(Dying.begin(), Dying.end()), Sources(Sources), GPU(GPU) {}

  unsigned quartersOf(Instruction &I, bool Uniform) {
    unsigned Sum = 0;
    auto Add = [&](ElementPrice Price, unsigned Count) {
      Sum += Count * (Uniform || !GPU.hasSDWA()      ? Price.Plain
                      : GPU.waitsAfterPartialWrite() ? Price.Selects
                                                     : Price.InPlace);
    };
    ElementPrice Own = Sources.isWired(&I) ? wiring(I) : arithmetic(I);
    Add(Own, isa<ExtractElementInst>(I) && !Sources.isWired(&I) ? elementsOf(*I.getOperand(0))
                                                                : elementsOf(I));
    if (isUnpacked(I) && any_of(I.users(), [&](User *U) {
          return takesWords(U) && (&I == Root || IsDying.contains(U));
        }))
      Add(Pack, elementsOf(I));
    for (Value *Operand : I.operands())
      if (unpacks(I, *Operand))
        Add(Unpack, elementsOf(*Operand));
    return Sum;
  }

private:
  /// Whether \p I is the first to read a word as bytes.
  bool unpacks(Instruction &I, Value &Operand) {
    return I.getType()->isVectorTy() && !isa<BitCastInst>(I) && !I.isBitwiseLogicOp() &&
           isa<LoadInst, BitCastInst>(Operand) && Operand.getType()->isIntOrIntVectorTy(8) &&
           all_of(Operand.users(), [&](User *U) { return IsDying.contains(U); }) &&
           Unpacked.insert(&Operand).second;
  }

  /// Shifts and masks in a row count once, as a field extract.
  ElementPrice wiring(Instruction &I) const {
    if (I.getType()->isVectorTy()) {
      if (isa<ZExtInst, SExtInst>(I))
        return Widen;
      if (isa<AShrOperator>(I) && I.getType()->isIntOrIntVectorTy(8))
        return NarrowSigned;
      return isa<BinaryOperator>(I) && !I.isBitwiseLogicOp() ? VectorShift : Free;
    }
    auto IsJoin = [&](const User *U) {
      return isa<BinaryOperator>(U) && !isa<Constant>(U->getOperand(1)) &&
             (Sources.isWired(U) || match(U, m_Or(m_Value(), m_Value())));
    };
    if (IsJoin(&I))
      return Join;
    auto HasUser = [&](auto Test) {
      return any_of(I.users(), [&](User *U) { return IsDying.contains(U) && Test(U); });
    };
    if (isa<AShrOperator>(I) && HasUser([&](User *U) { return Sources.isWired(U); }))
      return ReadSignedByte;
    if (!HasUser([&](User *U) { return !Sources.isWired(U) && !IsJoin(U); }))
      return isa<BinaryOperator>(I) && HasUser(IsJoin) ? PlaceField : Free;
    Bits Field = Sources.of(&I);
    if (Field.size() < 8 || !Field[0].hasSource() || Field[0].index() % 8 || !Field[7].hasSource())
      return ReadField;
    if (Field.size() == 8 && Field[0].index() % 32 == 0)
      return Free;
    return Field.size() > 8 && Field[8] == Field[7] ? ReadSignedByte : ReadByte;
  }

  ElementPrice arithmetic(Instruction &I) const {
    unsigned Width = I.getType()->getScalarSizeInBits();
    if (auto *Read = dyn_cast<LoadInst>(&I))
      return matchTableRead(*Read) ? Load : Free;
    if (isa<ExtractElementInst>(I))
      return isa<Constant>(I.getOperand(1)) ? Free : Choose;
    if (isa<ICmpInst>(I))
      return Compare;
    if (Width > 1 &&
        (isa<SelectInst>(I) || (I.isCast() && I.getOperand(0)->getType()->isIntOrIntVectorTy(1))))
      return Choose;
    if (Width == 1 || !isa<BinaryOperator, IntrinsicInst>(I))
      return Free;
    if (isa<SaturatingInst>(I) && Width == 8)
      return Saturate;
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
    if ((Width == 8 && MinMax && MinMax->isSigned()) || match(&I, m_Intrinsic<Intrinsic::abs>()))
      return NarrowSigned;
    if (match(&I, m_LShr(m_Value(), m_Value())) && Width >= 32)
      return LookUp;
    if (!I.getType()->isVectorTy())
      return I.getOpcode() == Instruction::Or ? Join : Arithmetic;
    if (I.isBitwiseLogicOp())
      return Free;
    if (Width == 8)
      return VectorBytes;
    return Width == 16 ? VectorHalves : VectorWords;
  }

  Instruction *Root;
  SmallPtrSet<const Value *, 32> IsDying, Unpacked;
  BitSources &Sources;
  const Target &GPU;
};

} // namespace

Cost stockCostOf(ArrayRef<Instruction *> Dying, BitSources &Sources,
                 const UniformityInfo &Uniformity, const Target &GPU) {
  StockCostEstimator Stock(Dying, Sources, GPU);
  Cost Quarters;
  for (Instruction *I : Dying) {
    bool Uniform = !compat::isDivergent(Uniformity, I);
    (Uniform ? Quarters.Scalar : Quarters.Vector) += Stock.quartersOf(*I, Uniform);
  }
  return {Quarters.Vector / 4, Quarters.Scalar / 4};
}

} // namespace wavefold

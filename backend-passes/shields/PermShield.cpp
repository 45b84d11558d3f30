// perm-shield: when LLVM makes a v_perm_b32 of an or, it follows each byte back through right shifts
// without asking whether the shift filled that byte in. A byte of sign bits then counts as zero, or
// as some byte of the shifted value. This hides such bytes.
#include "backend-passes/shields/PermMatch.h"
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

constexpr unsigned MaxHidingDepth = 4;

/// A bit for each byte in \p Mask that is all ones, modulo 32.
unsigned wholeBytes(const APInt &Mask) {
  unsigned Bytes = 0;
  for (unsigned Start = 0; Start + 8 <= Mask.getBitWidth(); Start += 8)
    Bytes |= unsigned(Mask.extractBits(8, Start).isAllOnes()) << Start / 8 % 32;
  return Bytes;
}

void hideOperand(Use &Operand, RuleContext &Context) {
  auto &User = *cast<Instruction>(Operand.getUser());
  Operand.set(opaqueCopyOfBits(Operand, &User));
  Context.mended(User);
}

class PermShield {
public:
  explicit PermShield(RuleContext &Context)
      : Context(Context), Layout(Context.F.getDataLayout()),
        Uniformity(Context.analysis<UniformityInfoAnalysis>()) {}

  void run() {
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F)) {
      // Instructions are selected a block at a time.
      Filled.clear();
      Varying.clear();
      for (Instruction &I : *Block)
        visit(I);
    }
  }

private:
  void visit(Instruction &I) {
    // The selector may take an operation for varying because an operand is, whatever its result.
    if (compat::isDivergent(Uniformity, &I) ||
        (!isa<CallInst, PHINode>(I) && any_of(I.operands(), [&](Value *V) {
          return Varying.count(V) || compat::isDivergent(Uniformity, V);
        })))
      Varying.insert(&I);
    if (!I.getType()->isIntOrIntVectorTy() || isa<PHINode>(I))
      return;
    for (Use &Operand : I.operands())
      if (Varying.count(&I) && isAtRisk(Operand, I))
        hideFill(Operand, 0);
    if (Constant *Mask = filledBitsOf(I); Mask && !Mask->isNullValue())
      Filled[&I] = Mask;
  }

  Constant *filled(Value *V) const {
    Constant *Mask = Filled.lookup(V);
    return Mask ? Mask : Constant::getNullValue(V->getType());
  }

  /// The bytes of \p V, or of any of its elements, that a shift filled in.
  unsigned filledBytes(Value *V) const {
    Constant *Mask = Filled.lookup(V);
    if (!Mask)
      return 0;
    unsigned Bytes = 0;
    auto *Vector = dyn_cast<FixedVectorType>(Mask->getType());
    for (unsigned Index = 0; Index < (Vector ? Vector->getNumElements() : 1); ++Index)
      if (auto *Element =
              dyn_cast_or_null<ConstantInt>(Vector ? Mask->getAggregateElement(Index) : Mask))
        Bytes |= wholeBytes(Element->getValue());
    return Bytes;
  }

  /// The number of top bits that are, or that LLVM may turn into, the fill of a shift by bytes.
  static unsigned signFillOf(Instruction &I) {
    const APInt *Amount = nullptr, *Size = nullptr;
    Value *Narrow = nullptr;
    unsigned Width = I.getType()->getScalarSizeInBits(), Fill = 0;
    if (match(&I, m_AShr(m_Value(), m_APInt(Amount))))
      Fill = Amount->getLimitedValue(Width);
    else if (match(&I, m_SDiv(m_Value(), m_Power2(Amount))))
      Fill = Amount->logBase2();
    else if (match(&I, m_Intrinsic<Intrinsic::amdgcn_sbfe>(m_Value(), m_Value(), m_APInt(Size))))
      Fill = Width - Size->urem(Width);
    else if (match(&I, m_SExt(m_Value(Narrow))) &&
             isa<TruncInst, ExtractElementInst, ShuffleVectorInst, BitCastInst, AShrOperator>(
                 Narrow))
      Fill = Width - Narrow->getType()->getScalarSizeInBits();
    return Fill % 8 == 0 && Fill < Width ? Fill : 0;
  }

  /// Carries the operands' masks through \p I by doing to them what it does to their values.
  Constant *filledBitsOf(Instruction &I) const {
    Type *Ty = I.getType();
    Constant *Mask = Constant::getNullValue(Ty);
    if (any_of(I.operands(), [&](Value *V) { return Filled.count(V); })) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      unsigned Opcode = I.getOpcode(), Data = 0;
      if (I.isCast() || I.isShift() || isa<ExtractElementInst, FreezeInst>(I) ||
          Opcode == Instruction::And)
        Data = 1;
      else if (isa<InsertElementInst, ShuffleVectorInst>(I) || joins(I))
        Data = 2;
      else if (Call && movesBytes(*Call))
        Data = std::min(2u, Call->arg_size());

      SmallVector<Constant *, 4> Operands;
      for (Use &Operand : I.operands())
        Operands.push_back(Operand.getOperandNo() < Data ? filled(Operand)
                                                         : dyn_cast<Constant>(Operand));
      if (joins(I))
        Mask = ConstantFoldBinaryOpOperands(Instruction::Or, Operands[0], Operands[1], Layout);
      else if (Data && !is_contained(Operands, nullptr))
        Mask = ConstantFoldInstOperands(&I, Operands, Layout);
    }
    unsigned Fill = signFillOf(I);
    if (!Mask || !Fill)
      return Mask;
    Constant *Top = ConstantInt::get(Ty, APInt::getHighBitsSet(Ty->getScalarSizeInBits(), Fill));
    return ConstantFoldBinaryOpOperands(Instruction::Or, Mask, Top, Layout);
  }

  static bool movesBytes(const IntrinsicInst &Call) {
    return is_contained<Intrinsic::ID>(
        {Intrinsic::bswap, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::amdgcn_perm},
        Call.getIntrinsicID());
  }

  /// A permute, a swap of a word's bytes, or a funnel shift of words that parts bytes.
  static bool staysOneInstruction(const IntrinsicInst &Call) {
    if (!Call.getType()->isIntegerTy(32))
      return false;
    auto *Amount = dyn_cast<ConstantInt>(Call.getArgOperand(Call.arg_size() - 1));
    return !is_contained<Intrinsic::ID>({Intrinsic::fshl, Intrinsic::fshr},
                                        Call.getIntrinsicID()) ||
           (Amount && Amount->getZExtValue() % 8);
  }

  bool isAtRisk(const Use &Operand, Instruction &I) const {
    if (!filledBytes(Operand))
      return false;
    if (joins(I)) {
      // A constant, or a value with data in every byte, stops LLVM at this or.
      Value *Other = I.getOperand(1 - Operand.getOperandNo());
      if (isa<Constant>(Other) ||
          (!filledBytes(Other) && !wholeBytes(computeKnownBits(Other, Layout).Zero)))
        return false;
      return !I.getType()->isIntegerTy(32) ||
             mayBecomePermute(I, [&](Value *V) { return filledBytes(V); });
    }
    // Dot products are found in the same way, from the low byte of each factor.
    if (I.getOpcode() == Instruction::Mul)
      return wholeBytes(computeKnownBits(filled(Operand), Layout).One.zextOrTrunc(8));
    // These are lowered to ors, or matched like them.
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      return movesBytes(*Call) && !staysOneInstruction(*Call);
    if (!I.getType()->isVectorTy() || I.getType()->getScalarSizeInBits() != 8)
      return false;
    Constant *Mask = filledBitsOf(I);
    return Mask && !Mask->isNullValue();
  }

  /// Right after the shift, where the copy keeps no mask from becoming part of its user.
  void hideFill(Use &Operand, unsigned Depth) {
    auto *I = cast<Instruction>(Operand);
    auto IsCheapToHide = [&](Value *V) {
      return !Filled.count(V) || V->getType()->isIntegerTy(32) ||
             (V->getType() == I->getType() && V->getType()->isIntegerTy(64));
    };
    // Other users have been judged by what LLVM knows of it now.
    if (Depth == MaxHidingDepth || signFillOf(*I) || !Varying.count(I) || !I->hasOneUse() ||
        !all_of(I->operands(), IsCheapToHide))
      return hideOperand(Operand, Context);
    for (Use &Inner : I->operands())
      if (Filled.count(Inner))
        hideFill(Inner, Depth + 1);
    Filled.erase(I);
  }

  RuleContext &Context;
  const DataLayout &Layout;
  const UniformityInfo &Uniformity;
  /// For a value of the current block, a mask of the bits that a shift filled in.
  DenseMap<const Value *, Constant *> Filled;
  DenseSet<const Value *> Varying;
};

/// Whether a permute reads the zeros that a logical shift put into this operand.
bool readsZeroFill(const Use &Operand, const Instruction &Perm) {
  const APInt *Amount = nullptr, *Selector = nullptr;
  if (!match(&Perm, m_Intrinsic<Intrinsic::amdgcn_perm>(m_Value(), m_Value(), m_APInt(Selector))) ||
      !match(Operand.get(), m_TruncOrSelf(m_LShr(m_Value(), m_APInt(Amount)))) || Amount->urem(8))
    return false;
  uint64_t Left = (Amount->getBitWidth() - Amount->getLimitedValue(Amount->getBitWidth())) / 8;
  for (unsigned Start = 0; Start < 32; Start += 8)
    if (uint64_t Choice = Selector->extractBitsAsZExtValue(8, Start);
        Choice / 4 == 1 - Operand.getOperandNo() && Choice % 4 >= Left)
      return true;
  return false;
}

} // namespace

// Without optimisation LLVM forms no permutes.

void hideSignFills(RuleContext &Context) {
  if (!Context.F.hasOptNone())
    PermShield(Context).run();
}

void hideZeroFills(RuleContext &Context) {
  for (IntrinsicInst *Perm : Context.callsOf(Intrinsic::amdgcn_perm))
    for (Use &Operand : Perm->args())
      if (!Context.F.hasOptNone() && readsZeroFill(Operand, *Perm) &&
          compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), Perm))
        hideOperand(Operand, Context);
}

} // namespace wavefold

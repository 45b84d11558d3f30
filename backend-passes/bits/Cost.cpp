#include "backend-passes/bits/Cost.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// The constant second operand of a scalar \p Opcode.
std::optional<uint64_t> constantOf(const Value *V, unsigned Opcode) {
  auto *I = dyn_cast<BinaryOperator>(V);
  auto *Number = I && I->getOpcode() == Opcode ? dyn_cast<ConstantInt>(I->getOperand(1)) : nullptr;
  return Number ? std::optional(Number->getLimitedValue()) : std::nullopt;
}

bool isOp(const Value *V, unsigned Opcode) { return Operator::getOpcode(V) == Opcode; }

bool isRightShift(const Value *V) {
  return isOp(V, Instruction::LShr) || isOp(V, Instruction::AShr) || isa<ExtractElementInst>(V);
}

bool keepsLowBits(const Value *V) {
  return isMask_64(constantOf(V, Instruction::And).value_or(0)) || isa<ZExtInst, SExtInst>(V);
}

/// Whether SDWA can do this as part of reading an operand.
bool isSelect(const Value *V) {
  uint64_t Mask = constantOf(V, Instruction::And).value_or(0);
  uint64_t Shift =
      constantOf(V, Instruction::LShr).value_or(constantOf(V, Instruction::AShr).value_or(0));
  uint64_t Left = V->getType()->getScalarSizeInBits() - Shift;
  return Mask == 0xff || Mask == 0xffff || (Shift && (Left == 8 || Left == 16)) ||
         isa<ZExtInst, SExtInst, ExtractElementInst>(V);
}

/// Whether LLVM makes a select and a left shift of this mask of a right shift.
bool isRaisedField(const Value *V) {
  uint64_t Mask = constantOf(V, Instruction::And).value_or(0);
  return (Mask == 0xff00 || Mask == 0xff0000) &&
         isOp(cast<User>(V)->getOperand(0), Instruction::LShr);
}

/// The bits that a mask or a shift by whole bytes leaves.
std::optional<uint32_t> bytesLeftBy(const Value *V) {
  auto IsWholeBytes = [](std::optional<uint64_t> Shift) {
    return Shift && *Shift % 8 == 0 && *Shift < 32;
  };
  if (std::optional<uint64_t> Mask = constantOf(V, Instruction::And))
    return (*Mask & 0x01010101) * 0xff == *Mask ? Mask : std::nullopt;
  if (std::optional<uint64_t> Shift = constantOf(V, Instruction::Shl); IsWholeBytes(Shift))
    return ~0u << *Shift;
  if (std::optional<uint64_t> Shift = constantOf(V, Instruction::LShr); IsWholeBytes(Shift))
    return ~0u >> *Shift;
  return std::nullopt;
}

/// Whether an instruction can name \p V without a literal.
bool isInline(const Value *V) {
  auto *Number = dyn_cast<ConstantInt>(V);
  return !Number || (Number->getValue().sge(-16) && Number->getValue().sle(64));
}

bool hasLiteral(const Instruction &I) {
  return isa<BinaryOperator>(I) && !isInline(I.getOperand(1));
}

class CostEstimator {
public:
  explicit CostEstimator(const CostQuery &Query) : Query(Query), GPU(Query.GPU) {}

  Cost run(ArrayRef<Instruction *> Expression) {
    for (Instruction *I : reverse(Expression)) {
      Nodes[I].Count = countAlone(*I);
      if (Nodes[I].Count == 1)
        fuseOperands(*I);
    }
    if (Query.CountsUncertainFolds && fusesIntoUser(*Expression.front()))
      Nodes[Expression.front()].Count = 0;

    Cost Sum;
    for (Instruction *I : Expression) {
      Node N = Nodes[I];
      bool IsPerm = match(I, m_Intrinsic<Intrinsic::amdgcn_perm>());
      if (Query.IsUniform(I) && !IsPerm) {
        Sum.Scalar += N.Count;
        continue;
      }
      Sum.Vector += N.Count;
      // The selector shares the constant bus with uniform operands. What does not fit is moved.
      bool HasSelector = IsPerm && !isInline(I->getOperand(2));
      unsigned OnBus = HasSelector;
      if (IsPerm)
        OnBus += Query.IsUniform(I->getOperand(0)) +
                 (I->getOperand(0) != I->getOperand(1) && Query.IsUniform(I->getOperand(1)));
      if (OnBus > GPU.constantBusLimit())
        Sum.Vector += OnBus - GPU.constantBusLimit();
      else if (N.Count && (HasSelector || N.NeedsConstant) && !GPU.hasVOP3Literal())
        ++Sum.Scalar;
    }
    return Sum;
  }

private:
  struct Node {
    unsigned Count = 0;
    /// It already does the work of an operand, and so cannot become part of its user.
    bool Fused = false;
    /// It has a constant, and an encoding that on GFX9 has no room for one.
    bool NeedsConstant = false;
  };

  /// How many words of \p I are neither constant nor a register of an operand.
  unsigned changedWords(Instruction &I) const {
    SmallVector<Bits, 3> Operands;
    for (Value *Operand : I.operands())
      if (!isa<Constant>(Operand) && trackedWidth(Operand->getType()))
        Operands.push_back(Query.BitsOf(Operand));
    Bits Result = Query.BitsOf(&I);
    unsigned Changed = 0;
    for (unsigned Start = 0; Start < Result.size(); Start += 32) {
      ArrayRef<Bit> Word = wordAt(Result, Start);
      bool Free = all_of(Word, [](Bit B) { return B.isConstant(); });
      for (const Bits &Operand : Operands)
        for (unsigned From = 0; From < Operand.size(); From += 32)
          Free |= satisfies(wordAt(Operand, From), Word);
      Changed += !Free;
    }
    return Changed;
  }

  /// Whether SDWA can do this shift as part of writing the result of the operation before it.
  bool becomesDestinationSelect(Instruction &I) const {
    uint64_t Shift = constantOf(&I, Instruction::Shl).value_or(0);
    uint64_t Left = I.getType()->getScalarSizeInBits() - Shift;
    auto *Operation = dyn_cast<BinaryOperator>(I.getOperand(0));
    return GPU.hasSDWA() && Shift && (Left == 8 || Left == 16) && Operation &&
           Operation->hasOneUse() && !Nodes.count(Operation) && !Query.IsUniform(Operation) &&
           !isOp(Operation, Instruction::Mul);
  }

  unsigned countAlone(Instruction &I) const {
    if (isa<BitCastInst, FreezeInst>(I) ||
        match(&I, m_InsertElt(m_Undef(), m_Value(), m_ZeroInt())))
      return 0;
    unsigned Words = changedWords(I), Size = I.getType()->getScalarSizeInBits();
    auto *Vector = dyn_cast<FixedVectorType>(I.getType());
    if (Vector && Size < 32 && match(&I, m_BitReverse(m_Value())))
      return 3 * Vector->getNumElements() - 1;
    // Vectors of bytes are taken apart.
    if (Vector && Size < 16 && !isa<InsertElementInst>(I))
      return 2 * Words;
    // For packed arithmetic, each pair of bytes is selected and then packed.
    if (Vector && Size == 16 && isa<ZExtInst, SExtInst>(I) &&
        all_of(I.users(), [](const User *U) { return isa<BinaryOperator, MinMaxIntrinsic>(U); }))
      return 3 * Words;
    if (isOp(&I, Instruction::URem))
      return 4 * Words;
    if (!Query.CountsUncertainFolds || Vector)
      return Words;
    if (isa<ZExtInst>(I) && I.getOperand(0)->getType()->isIntegerTy(16) && GPU.zeroesHighHalf() &&
        isa<BinaryOperator>(I.getOperand(0)))
      return 0;
    // v_add_lshl_u32, where no or would rather have the shift.
    if (match(&I, m_OneUse(m_Shl(m_OneUse(m_Add(m_Value(), m_Value())), m_Value()))) &&
        !Nodes.count(dyn_cast<Instruction>(I.getOperand(0))) &&
        isOp(I.user_back(), Instruction::And) && !Query.IsUniform(&I))
      return 0;
    if (becomesDestinationSelect(I))
      return 0;
    return I.isShift() ? std::min(Words, 1u) : Words;
  }

  /// The instruction behind an operand, if its user could do its work.
  Instruction *foldable(Value *Operand, const Instruction &User) const {
    auto *I = dyn_cast<Instruction>(Operand);
    while (I && I->hasOneUse() && Nodes.count(I) && !Nodes.lookup(I).Count && I->isCast())
      I = dyn_cast<Instruction>(I->getOperand(0));
    bool Fits = I && I->hasOneUse() && Nodes.lookup(I).Count == 1 &&
                (Query.CountsUncertainFolds || Query.IsUniform(I) == Query.IsUniform(&User));
    return Fits ? I : nullptr;
  }

  void absorb(Instruction &User, Instruction *Operand, bool NeedsConstant) {
    Nodes[Operand].Count = 0;
    Nodes[&User].Fused = true;
    Nodes[&User].NeedsConstant |= NeedsConstant;
  }

  /// v_bfi_b32, or the v_perm_b32 that LLVM finds for all but a pack of halves.
  bool mergesInOne(Instruction &Or, Instruction *Left, Instruction *Right) const {
    if (!isOp(&Or, Instruction::Or) || !Or.getType()->isIntegerTy(32) || !Left || !Right ||
        Nodes.lookup(Left).Fused || Nodes.lookup(Right).Fused)
      return false;
    auto MaskA = constantOf(Left, Instruction::And), MaskB = constantOf(Right, Instruction::And);
    if (MaskA && MaskB && (*MaskA ^ *MaskB) == ~0u)
      return true;
    std::optional<uint32_t> A = bytesLeftBy(Left), B = bytesLeftBy(Right);
    return Query.CountsUncertainFolds && A && B && !(*A & *B) &&
           (std::min(*A, *B) != 0xffff || std::max(*A, *B) != 0xffff0000);
  }

  /// v_lshl_or_b32, v_and_or_b32, v_or3_b32, v_lshl_add_u32 and v_add3_u32.
  static bool formsThreeOperandOp(const Value *User, const Value *Operand) {
    bool IsOr = isOp(User, Instruction::Or);
    return (IsOr || isOp(User, Instruction::Add)) && User->getType()->getScalarSizeInBits() >= 32 &&
           (isOp(Operand, Instruction::Shl) || isRaisedField(Operand) ||
            isOp(Operand, Operator::getOpcode(User)) ||
            (IsOr && (isOp(Operand, Instruction::And) || isa<ZExtInst>(Operand))));
  }

  /// s_pack and v_perm_b32 read either half of their operands.
  void fusePack(Instruction &Insert) {
    bool Uniform = Query.IsUniform(&Insert);
    Nodes[&Insert].NeedsConstant = true;
    Instruction *High = foldable(Insert.getOperand(1), Insert);
    bool ReadsHigh = High && isRightShift(High) && isSelect(High);
    if (ReadsHigh)
      absorb(Insert, High, true);
    auto *First = dyn_cast<InsertElementInst>(Insert.getOperand(0));
    Instruction *Low = First ? foldable(First->getOperand(1), Insert) : nullptr;
    if (Low && isRightShift(Low) && isSelect(Low) &&
        (!Uniform || ReadsHigh || GPU.hasScalarPackHighLow()))
      absorb(Insert, Low, true);
  }

  void fuseOperands(Instruction &I) {
    if (isa<InsertElementInst>(I) && I.getType()->isIntOrIntVectorTy(16))
      return fusePack(I);
    if (I.getType()->isVectorTy() || (!isa<BinaryOperator>(I) && !I.isCast()))
      return;
    Nodes[&I].NeedsConstant = isOp(&I, Instruction::Mul);
    Instruction *Left = foldable(I.getOperand(0), I);
    Instruction *Right = I.isCast() ? nullptr : foldable(I.getOperand(1), I);

    // A bit-field extract.
    if (Left && !Nodes[Left].Fused &&
        ((keepsLowBits(&I) && isRightShift(Left)) ||
         (isRightShift(&I) && (isOp(Left, Instruction::Shl) || isOp(Left, Instruction::And)) &&
          (Query.CountsUncertainFolds || isOp(&I, Instruction::AShr)))))
      return absorb(I, Left, false);
    if (Query.IsUniform(&I))
      return;
    if (mergesInOne(I, Left, Right)) {
      absorb(I, Left, true);
      return absorb(I, Right, true);
    }
    for (Instruction *Operand : {Left, Right})
      if (Operand && !Nodes[Operand].Fused && formsThreeOperandOp(&I, Operand))
        return absorb(I, Operand, hasLiteral(*Operand));
    bool IsWideProduct = !isUInt<24>(constantOf(&I, Instruction::Mul).value_or(0));
    if (!Query.CountsUncertainFolds || !GPU.hasSDWA() || IsWideProduct || isRaisedField(&I))
      return;
    for (Instruction *Operand : {Left, Right})
      if (Operand && isSelect(Operand) && !Nodes[Operand].NeedsConstant)
        absorb(I, Operand, hasLiteral(I));
  }

  bool fusesIntoUser(Instruction &Root) const {
    Node N = Nodes.lookup(&Root);
    if (N.Count != 1 || Query.IsUniform(&Root))
      return false;
    return all_of(Root.users(), [&](const User *U) {
      if (isa<StoreInst>(U))
        return isRightShift(&Root) && isSelect(&Root) && !Root.getType()->isIntegerTy(32);
      return (!N.Fused && Root.hasOneUse() && formsThreeOperandOp(U, &Root)) ||
             (GPU.hasSDWA() && isSelect(&Root) && !isa<ReturnInst, PHINode>(U));
    });
  }

  const CostQuery &Query;
  const Target &GPU;
  SmallDenseMap<const Instruction *, Node, 16> Nodes;
};

} // namespace

Cost costOf(ArrayRef<Instruction *> Expression, const CostQuery &Query) {
  return Expression.empty() ? Cost() : CostEstimator(Query).run(Expression);
}

} // namespace wavefold

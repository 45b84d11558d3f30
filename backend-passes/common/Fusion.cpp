#include "backend-passes/common/Fusion.h"

#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// On a fence, which tells it from the user's. It says what the fence hides.
constexpr StringLiteral FenceAttribute = "wavefold-fence", HidesProduct = "product",
                        HidesOperand = "operand";
/// Enough for a double that is taken apart into words and put together again.
constexpr unsigned MaxCarriers = 16;

/// A quotient that need not be rounded correctly becomes a product with a reciprocal.
bool isFloatProduct(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I &&
         (I->getOpcode() == Instruction::FMul ||
          (I->getOpcode() == Instruction::FDiv && (I->hasAllowReciprocal() || I->hasApproxFunc() ||
                                                   I->hasMetadata(LLVMContext::MD_fpmath))));
}

/// One that may be reordered has no bits to keep.
bool isFusingSum(const Instruction &I) {
  return is_contained({Instruction::FAdd, Instruction::FSub}, I.getOpcode()) &&
         I.hasAllowContract() && !I.hasAllowReassoc();
}

/// Whether instruction selection may see through \p I to a product.
bool carriesBits(const Instruction &I) {
  return isa<UnaryOperator, FPExtInst, BitCastInst, TruncInst, ZExtInst, SExtInst, FreezeInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I) ||
         I.isShift() || I.isBitwiseLogicOp();
}

/// The products whose bits reach \p V, among the first \p Limit values on the way back.
SmallVector<Instruction *, 2>
productsBehind(Value *V, function_ref<bool(const Instruction &)> Carries, unsigned Limit) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(V);
  SmallVector<Instruction *, 2> Products;
  for (unsigned Next = 0; Next < Sources.size() && Next < Limit; ++Next)
    if (auto *I = dyn_cast<Instruction>(Sources[Next]); I && Carries(*I))
      Sources.insert(I->value_op_begin(), I->value_op_end());
    else if (I && isFloatProduct(I))
      Products.push_back(I);
  return Products;
}

/// A rule that learns an integer could then lead LLVM to round a product at compile time.
bool mayBecomeConstant(const Value *V, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<SIToFPInst, UIToFPInst>(I))
    return I || isa<Constant>(V);
  auto May = [&](const Value *Operand) { return mayBecomeConstant(Operand, Depth + 1); };
  if (Depth == 3)
    return false;
  if (isa<PHINode, SelectInst>(I))
    return any_of(drop_begin(I->operand_values(), isa<SelectInst>(I)), May);
  return isa<BinaryOperator, UnaryOperator, CastInst>(I) && all_of(I->operand_values(), May);
}

/// Any quotient does once its divisor turns out to be a power of two.
bool mayBecomeProduct(const Instruction &I) {
  return isFloatProduct(&I) ||
         (I.getOpcode() == Instruction::FDiv && !isa<Constant>(I.getOperand(1)) &&
          mayBecomeConstant(I.getOperand(1)));
}

/// LLVM selects 0 - x as -x, which has the other sign where x is 0.
bool mayBecomeNegation(const Instruction &I) {
  return I.getOpcode() == Instruction::FSub && !I.hasNoSignedZeros() &&
         !isa<Constant>(I.getOperand(0)) && mayBecomeConstant(I.getOperand(0));
}

/// LLVM fuses (x + x) + y as 2 * x + y, which overflows later.
bool isFusedDoubling(const Instruction &I) {
  auto Source = [](const Value *V) {
    while (isa<BitCastInst, FreezeInst>(V))
      V = cast<Instruction>(V)->getOperand(0);
    return V;
  };
  return I.getOpcode() == Instruction::FAdd && isFusingSum(I) &&
         Source(I.getOperand(0)) == Source(I.getOperand(1)) &&
         any_of(I.users(), [](const User *U) { return isFusingSum(*cast<Instruction>(U)); });
}

/// Such a fold goes by the first operand. An LLVM that drops a shuffle from the own lane sees the
/// same doublings as the rules do.
bool foldsToOtherBits(const Instruction &I) {
  return (match(&I, m_FSub(m_PosZeroFP(), m_Value())) && !I.hasNoSignedZeros()) ||
         (!compat::TurnsShufflesIntoMoves && isFusedDoubling(I));
}

SmallVector<CallInst *> fencesIn(Function &F) {
  SmallVector<CallInst *> Fences;
  for (Instruction &I : instructions(F))
    if (FusionGuard::behindFence(&I))
      Fences.push_back(cast<CallInst>(&I));
  return Fences;
}

void removeFence(CallInst &Fence) {
  Function *Declaration = Fence.getCalledFunction();
  Fence.replaceAllUsesWith(Fence.getArgOperand(0));
  Fence.eraseFromParent();
  if (Declaration->use_empty())
    Declaration->eraseFromParent();
}

} // namespace

/// What instruction selection will find.
class FusionGuard::Model {
public:
  explicit Model(const FusionGuard &Guard)
      : Homes(Guard.F, Guard.Analyses, Guard.Machine), GPU(Target::ofAnyGeneration(Guard.F)) {
    // With one thread, LLVM takes a constant mask of lanes for a constant condition.
    bool HasOneLane =
        !Guard.Analyses.getResult<TargetIRAnalysis>(Guard.F).hasBranchDivergence(&Guard.F);
    for (Instruction &I : instructions(Guard.F))
      if ((HasOneLane && match(&I, m_Select(m_Intrinsic<Intrinsic::amdgcn_inverse_ballot>(),
                                            m_Value(), m_Value()))) ||
          (compat::DropsUniformLaneReads &&
           match(&I, m_CombineOr(m_Intrinsic<Intrinsic::amdgcn_readlane>(),
                                 m_Intrinsic<Intrinsic::amdgcn_readfirstlane>())) &&
           !compat::isDivergent(Guard.Analyses.getResult<UniformityInfoAnalysis>(Guard.F),
                                I.getOperand(0))))
        Dropped.insert(&I);
  }

  bool carries(const Instruction &I) const { return carriesBits(I) || Dropped.contains(&I); }

  FinalBlock homeOf(Instruction &I) const { return Homes.of(I); }

  bool leadsToSum(const Use &U, FinalBlock Home, unsigned Depth = 0) {
    auto &User = *cast<Instruction>(U.getUser());
    if (isFusingSum(User))
      return homeOf(User) == Home;
    if (!carries(User) || Depth == MaxCarriers || (isa<ExtractElementInst>(User) && staysPacked(U)))
      return false;
    if (auto Known = Leads.find({&User, Home}); Known != Leads.end())
      return Known->second;
    bool Does = any_of(User.uses(), [&](const Use &V) { return leadsToSum(V, Home, Depth + 1); });
    return Leads[{&User, Home}] = Does;
  }

  /// Whether a product would reach a sum through \p Fence, if that were gone.
  bool fusesAcross(CallInst &Fence) {
    auto Carries = [&](const Instruction &I) { return carries(I) || behindFence(&I); };
    return any_of(productsBehind(Fence.getArgOperand(0), Carries, 4 * MaxCarriers), [&](auto *I) {
      return any_of(Fence.uses(), [&](const Use &U) { return leadsToSum(U, homeOf(*I)); });
    });
  }

  /// Of two products, LLVM takes the one with fewer users.
  std::optional<unsigned> fusedOperand(Instruction &Sum) const {
    std::optional<unsigned> Best;
    for (unsigned Index : {0, 1})
      if (auto *Product = dyn_cast<Instruction>(Sum.getOperand(Index));
          Product && Product->getOpcode() == Instruction::FMul && Product->hasAllowContract() &&
          homeOf(*Product) == homeOf(Sum) &&
          (!Best || usersInGraph(*Product) < usersInGraph(*cast<Instruction>(Sum.getOperand(0)))))
        Best = Index;
    return Best;
  }

private:
  /// Whether \p V is a product of pairs that LLVM will not split, as it has several users.
  bool staysPacked(const Value *V) const {
    if (const Value *Hidden = behindFence(V))
      V = Hidden;
    Type *Element = V->getType()->getScalarType();
    if (!isFloatProduct(V) ||
        !(Element->isHalfTy() || (Element->isFloatTy() && GPU && GPU->hasPackedFloats())))
      return false;
    return !V->hasOneUse() || (behindFence(V->user_back()) && !V->user_back()->hasOneUse());
  }

  /// All users in other blocks read one copy.
  unsigned usersInGraph(Instruction &I) const {
    unsigned Near = count_if(I.users(), [&](User *U) {
      return !isa<PHINode>(U) && homeOf(*cast<Instruction>(U)) == homeOf(I);
    });
    return Near + !I.hasNUses(Near);
  }

  const FinalBlocks Homes;
  const Target *GPU;
  SmallPtrSet<const Instruction *, 8> Dropped;
  DenseMap<std::pair<const Value *, FinalBlock>, bool> Leads;
};

bool mayFuse(const Function &F) {
  bool HasSum = any_of(instructions(F), isFusingSum);
  bool HasProduct = any_of(instructions(F), [](const Instruction &I) {
    return mayBecomeProduct(I) && !I.hasAllowReassoc();
  });
  // The linker may yet bring the other half.
  return (F.hasFnAttribute(LinkTimeAttribute) ? HasSum || HasProduct : HasSum && HasProduct) ||
         any_of(instructions(F), mayBecomeNegation);
}

Value *FusionGuard::behindFence(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  return Call && Call->getIntrinsicID() == Intrinsic::arithmetic_fence &&
                 Call->hasFnAttr(FenceAttribute)
             ? Call->getArgOperand(0)
             : nullptr;
}

FusionGuard::FusionGuard(Function &F, FunctionAnalysisManager &Analyses,
                         const TargetMachine *Machine)
    : F(F), Analyses(Analyses), Machine(Machine) {
  for (Instruction &I : instructions(F))
    if (foldsToOtherBits(I))
      StockFolds.emplace_back(&I);
  if (!mayFuse(F))
    return;
  Model Now(*this);
  SmallVector<Instruction *> Products;
  SmallVector<Use *> Foldable;
  for (Instruction &I : instructions(F)) {
    if (mayBecomeProduct(I))
      Products.push_back(&I);
    if (isFusingSum(I))
      for (Value *Operand : I.operand_values())
        for (Instruction *Product : productsBehind(Operand, carriesBits, MaxCarriers))
          if (Product != Operand && Now.homeOf(*Product) == Now.homeOf(I))
            Carried.emplace_back(&I, Product);
    std::optional<unsigned> Index = isFusingSum(I) ? Now.fusedOperand(I) : std::nullopt;
    if (!Index)
      continue;
    Fused.emplace_back(&I, *Index);
    auto &Product = *cast<Instruction>(I.getOperand(*Index));
    for (Use *Operand :
         {&I.getOperandUse(1 - *Index), &Product.getOperandUse(0), &Product.getOperandUse(1)})
      if (isa<Instruction>(*Operand) && !isFloatProduct(*Operand) && mayBecomeConstant(*Operand))
        Foldable.push_back(Operand);
  }
  for (Instruction *Product : Products)
    fenceOtherUses(*Product, isFloatProduct(Product) ? Now.homeOf(*Product) : FinalBlock(), Now);
  for (Use *Operand : Foldable)
    if (!behindFence(*Operand))
      fence(*cast<Instruction>(*Operand), Operand, /*IsOperand=*/true);
  if (!UseOrders.empty())
    Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
}

void FusionGuard::fenceOtherUses(Instruction &Carrier, FinalBlock Home, Model &Now) {
  if (!Visited.insert(&Carrier).second)
    return;
  SmallVector<Use *> Others;
  for (Use &U : Carrier.uses())
    if (!Now.leadsToSum(U, Home))
      Others.push_back(&U);
    else if (auto &User = *cast<Instruction>(U.getUser()); Now.carries(User))
      fenceOtherUses(User, Home, Now);
  if (!Others.empty() && Carrier.getType()->isFPOrFPVectorTy())
    fence(Carrier, Others, /*IsOperand=*/false);
}

void FusionGuard::fence(Instruction &Hidden, ArrayRef<Use *> Uses, bool IsOperand) {
  if (auto &Order = UseOrders[&Hidden]; Order.empty())
    for (const Use &U : Hidden.uses())
      Order.try_emplace(&U, Order.size());
  IRBuilder<> Builder(IsOperand ? cast<Instruction>(Uses.front()->getUser())
                                : Hidden.getNextNode());
  CallInst *Fence =
      compat::createIntrinsicCall(Builder, Hidden.getType(), Intrinsic::arithmetic_fence, &Hidden);
  Fence->addFnAttr(
      Attribute::get(F.getContext(), FenceAttribute, IsOperand ? HidesOperand : HidesProduct));
  for (Use *U : Uses)
    U->set(Fence);
}

void FusionGuard::restore() {
  for (CallInst *Fence : fencesIn(F))
    removeFence(*Fence);
  for (auto &Each : UseOrders)
    Each.first->sortUseList([&](const Use &A, const Use &B) {
      return Each.second.lookup(&A) < Each.second.lookup(&B);
    });
}

/// a * b + c --> fmuladd(a, b, c), where LLVM would no longer find that by itself.
void FusionGuard::keepFused(Model &Now) {
  SmallVector<std::pair<Instruction *, unsigned>> Parted;
  for (auto [Handle, Index] : Fused)
    if (auto *Sum = cast_or_null<Instruction>(Handle); Sum && Now.fusedOperand(*Sum) != Index)
      Parted.emplace_back(Sum, Index);
  for (auto [Sum, Index] : Parted) {
    Value *A, *B, *Addend = Sum->getOperand(1 - Index);
    if (!match(Sum->getOperand(Index), m_FMul(m_Value(A), m_Value(B))))
      continue;
    IRBuilder<> Builder(Sum);
    if (Value *&Negated = Index == 0 ? Addend : A; Sum->getOpcode() == Instruction::FSub)
      Negated = Builder.CreateFNeg(Negated);
    Sum->replaceAllUsesWith(
        Builder.CreateIntrinsic(Intrinsic::fmuladd, Sum->getType(), {A, B, Addend}, Sum));
    Sum->eraseFromParent();
  }
}

/// \p V with a product of its own in place of \p Product. Null if that does not reach it.
static Value *withOwnProduct(Value *V, Instruction &Product, Instruction &Sum, unsigned &Budget) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Budget || (I != &Product && !carriesBits(*I)))
    return nullptr;
  --Budget;
  Instruction *Copy = nullptr;
  for (Use &Operand : I->operands()) {
    // LLVM would merge two equal products again.
    Value *New = I != &Product                 ? withOwnProduct(Operand, Product, Sum, Budget)
                 : Operand.getOperandNo() == 0 ? opaqueCopyOfBits(Operand, &Sum)
                                               : nullptr;
    if (New)
      (Copy = Copy ? Copy : I->clone())->setOperand(Operand.getOperandNo(), New);
  }
  return Copy ? IRBuilder<>(&Sum).Insert(Copy) : nullptr;
}

/// Repeats a product beside its sum, where a new branch parts them. LLVM then decides as it did.
void FusionGuard::keepTogether() {
  if (Carried.empty())
    return;
  Model Now(*this);
  for (auto &[SumHandle, ProductHandle] : Carried) {
    auto *Sum = cast_or_null<Instruction>(SumHandle),
         *Product = cast_or_null<Instruction>(ProductHandle);
    if (Sum && Product && Now.homeOf(*Sum) != Now.homeOf(*Product))
      for (Use &Operand : Sum->operands())
        if (unsigned Budget = 4 * MaxCarriers; Operand != Product)
          if (Value *New = withOwnProduct(Operand, *Product, *Sum, Budget))
            Operand.set(New);
  }
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
}

void FusionGuard::preventNewFolds() {
  SmallPtrSet<const Value *, 8> Known(StockFolds.begin(), StockFolds.end());
  for (Instruction &I : instructions(F))
    if (foldsToOtherBits(I) && !Known.contains(&I)) {
      I.setOperand(0, opaqueCopyOfBits(I.getOperand(0), &I));
      Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
    }
}

void FusionGuard::release(bool HasChanged) {
  if (HasChanged)
    keepTogether();
  releaseFences(HasChanged);
  if (HasChanged)
    preventNewFolds();
}

void FusionGuard::releaseFences(bool HasChanged) {
  if (UseOrders.empty() && (Fused.empty() || !HasChanged))
    return;
  if (HasChanged) {
    Model Now(*this);
    for (CallInst *Fence : fencesIn(F)) {
      auto WouldFold = [&](User *U) {
        SmallVector<Value *, 3> Operands(U->operand_values());
        std::replace(Operands.begin(), Operands.end(), cast<Value>(Fence), behindFence(Fence));
        return isa<BinaryOperator>(U) &&
               simplifyInstructionWithOperands(cast<Instruction>(U), Operands, F.getDataLayout());
      };
      bool Stays = Fence->getFnAttr(FenceAttribute).getValueAsString() == HidesOperand
                       ? any_of(Fence->users(), WouldFold)
                       : Now.fusesAcross(*Fence);
      // The code generator cannot select a fence of a uniform value.
      if (Stays)
        Fence->setArgOperand(0, opaqueCopyOfBits(behindFence(Fence), Fence));
      removeFence(*Fence);
    }
    Model Final(*this);
    keepFused(Final);
  } else {
    restore();
  }
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
}

} // namespace wavefold

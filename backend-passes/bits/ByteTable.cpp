// byte-table: up to eight bytes in memory, read at a run-time index --> table >> 8 * index.
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace wavefold {
namespace {

constexpr uint64_t MaxTableBytes = 8;

Value *baseOf(Value *Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Pointer))
    Pointer = Step->getPointerOperand();
  return Pointer;
}

bool hasVariableOffset(Value *Pointer) {
  auto *Step = dyn_cast<GEPOperator>(Pointer);
  return Step && (!Step->hasAllConstantIndices() || hasVariableOffset(Step->getPointerOperand()));
}

bool isByteLookup(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->isSimple() && Load->getType()->isIntegerTy(8) &&
         hasVariableOffset(Load->getPointerOperand());
}

class TableRewriter {
public:
  explicit TableRewriter(RuleContext &Context)
      : Context(Context), Layout(Context.F.getParent()->getDataLayout()),
        Builder(compat::builderScope(*Context.F.getParent()), TargetFolder(Layout)) {}

  void readConstant(LoadInst &Load, GlobalVariable &Table) {
    if (!Table.isConstant() || !Table.hasDefinitiveInitializer())
      return;
    uint64_t Size = Layout.getTypeAllocSize(Table.getValueType());
    if (!Size || Size > MaxTableBytes)
      return;
    auto *Contents = dyn_cast_or_null<ConstantInt>(
        ConstantFoldLoadFromConst(Table.getInitializer(), Builder.getIntNTy(Size * 8), Layout));
    if (!Contents)
      return;
    if (Context.mayRewrite(Load, "read a constant table from registers"))
      read(Load, ConstantInt::get(registersFor(Size), Contents->getZExtValue()));
  }

  /// Replaces \p Table with one integer that is only read and written whole.
  AllocaInst *widen(AllocaInst &Table, Instruction &Lookup) {
    std::optional<TypeSize> Size = Table.getAllocationSize(Layout);
    if (!Table.isStaticAlloca() || !Size || *Size > MaxTableBytes)
      return nullptr;
    SmallVector<Instruction *> Users;
    if (!collectUsers(Table, Users)) {
      Context.missed(Lookup, "the table is used other than by plain loads and stores");
      return nullptr;
    }
    if (!Context.mayRewrite(Lookup, "kept a local table in registers"))
      return nullptr;

    IntegerType *Ty = registersFor(*Size);
    Builder.SetInsertPoint(&Table);
    AllocaInst *Whole = Builder.CreateAlloca(Ty);
    Builder.CreateStore(ConstantInt::get(Ty, 0), Whole);
    for (Instruction *User : reverse(Users)) {
      Builder.SetInsertPoint(User);
      if (auto *Load = dyn_cast<LoadInst>(User))
        read(*Load, Builder.CreateLoad(Ty, Whole));
      else if (auto *Store = dyn_cast<StoreInst>(User))
        Builder.CreateStore(written(*Store, Builder.CreateLoad(Ty, Whole)), Whole);
      if (!isa<LoadInst>(User) && !isa<GetElementPtrInst>(User))
        User->eraseFromParent();
      else
        Context.eraseIfUnused(User);
    }
    Context.eraseIfUnused(&Table);
    return Whole;
  }

private:
  IntegerType *registersFor(uint64_t Bytes) { return Builder.getIntNTy(Bytes <= 4 ? 32 : 64); }

  /// Whether every access to \p Pointer can be done on an integer.
  bool collectUsers(Instruction &Pointer, SmallVectorImpl<Instruction *> &Users) {
    for (User *U : Pointer.users()) {
      auto *I = cast<Instruction>(U);
      Users.push_back(I);
      if (isa<GetElementPtrInst>(I) ? I->getType()->isPointerTy() && collectUsers(*I, Users)
                                    : I->isLifetimeStartOrEnd())
        continue;
      if (!isa<LoadInst, StoreInst>(I) || I->isVolatile() || I->isAtomic())
        return false;
      // Pointers and aggregates have no primitive size.
      uint64_t Width = getLoadStoreType(I)->getPrimitiveSizeInBits().getKnownMinValue();
      if (!Width || Width % 8 || Width > MaxTableBytes * 8)
        return false;
    }
    return true;
  }

  Value *bitOffset(Value *Pointer, Type *Ty) {
    Value *Bytes = nullptr;
    for (; auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand()) {
      Value *Offset = Builder.CreateSExtOrTrunc(
          emitGEPOffset(&Builder, Layout, Step, /*NoAssumptions=*/true), Builder.getInt32Ty());
      Bytes = Bytes ? Builder.CreateAdd(Bytes, Offset) : Offset;
    }
    return Bytes ? Builder.CreateZExt(Builder.CreateShl(Bytes, 3), Ty) : ConstantInt::get(Ty, 0);
  }

  Type *integerFor(Type *Ty) { return Builder.getIntNTy(Ty->getPrimitiveSizeInBits()); }

  void read(LoadInst &Load, Value *Table) {
    Builder.SetInsertPoint(&Load);
    Value *Field = Builder.CreateLShr(Table, bitOffset(Load.getPointerOperand(), Table->getType()));
    Field = Builder.CreateZExtOrTrunc(Field, integerFor(Load.getType()));
    Context.replace(Load, Builder.CreateBitCast(Field, Load.getType()));
  }

  Value *written(StoreInst &Store, Value *Table) {
    Value *Field = Store.getValueOperand();
    // In memory, a poison byte would not have spoilt the others.
    if (!isGuaranteedNotToBeUndefOrPoison(Field))
      Field = Builder.CreateFreeze(Field);
    Type *Narrow = integerFor(Field->getType()), *Ty = Table->getType();
    Value *Offset = bitOffset(Store.getPointerOperand(), Ty);
    auto Placed = [&](Value *V) {
      return Builder.CreateShl(Builder.CreateZExtOrTrunc(V, Ty), Offset);
    };
    Value *Kept =
        Builder.CreateAnd(Table, Builder.CreateNot(Placed(Constant::getAllOnesValue(Narrow))));
    return Builder.CreateOr(Kept, Placed(Builder.CreateBitCast(Field, Narrow)));
  }

  RuleContext &Context;
  const DataLayout &Layout;
  /// Its folder leaves no constant expressions, whose bits the later rules could not read.
  IRBuilder<TargetFolder> Builder;
};

} // namespace

void promoteByteTables(RuleContext &Context) {
  SmallVector<LoadInst *> Lookups;
  for (Instruction &I : instructions(Context.F))
    if (isByteLookup(I))
      Lookups.push_back(cast<LoadInst>(&I));

  TableRewriter Rewriter(Context);
  SmallPtrSet<AllocaInst *, 4> Seen;
  SmallVector<AllocaInst *> Widened;
  for (LoadInst *Load : Lookups) {
    Value *Base = baseOf(Load->getPointerOperand());
    if (auto *Global = dyn_cast<GlobalVariable>(Base))
      Rewriter.readConstant(*Load, *Global);
    else if (auto *Local = dyn_cast<AllocaInst>(Base); Local && Seen.insert(Local).second)
      if (AllocaInst *Whole = Rewriter.widen(*Local, *Load))
        Widened.push_back(Whole);
  }
  if (!Widened.empty())
    PromoteMemToReg(Widened, Context.analysis<DominatorTreeAnalysis>());
}

} // namespace wavefold

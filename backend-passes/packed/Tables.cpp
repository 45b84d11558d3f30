#include "backend-passes/packed/Tables.h"

#include "lowering/Compat.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Smaller tables are left to the rule byte-table.
constexpr uint64_t MinTableBytes = 9;
constexpr unsigned MaxScan = 512;

bool hasFixedContents(const GlobalVariable *Global) {
  return Global && Global->isConstant() && Global->hasDefinitiveInitializer();
}

bool mayChange(const Instruction &I, const AllocaInst &Local) {
  auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store)
    return &I == &Local || I.mayWriteToMemory();
  return is_contained<unsigned>({AMDGPUAS::FLAT_ADDRESS, AMDGPUAS::PRIVATE_ADDRESS},
                                Store->getPointerAddressSpace());
}

/// Null if that is too far back.
Instruction *startOfQuiet(LoadInst &Load, const AllocaInst &Local) {
  Instruction *First = &Load;
  for (unsigned Count = 0; Count < MaxScan; ++Count) {
    Instruction *Before = First->getPrevNode();
    if (!Before || isa<PHINode>(Before) || mayChange(*Before, Local))
      return First;
    First = Before;
  }
  return nullptr;
}

uint64_t sizeOf(const AllocaInst &Local) {
  return Local.getAllocationSize(Local.getDataLayout()).value_or(TypeSize::getFixed(0));
}

} // namespace

std::optional<TableRead> matchTableRead(LoadInst &Load) {
  if (!Load.isSimple() || !Load.getType()->isIntegerTy(8))
    return std::nullopt;
  const DataLayout &Layout = Load.getDataLayout();
  Value *Base = Load.getPointerOperand();
  unsigned Width = Layout.getIndexTypeSizeInBits(Base->getType());
  compat::VariableOffsets Indices;
  APInt Offset(Width, 0);
  for (; auto *Step = dyn_cast<GEPOperator>(Base); Base = Step->getPointerOperand())
    if (!Step->collectOffset(Layout, Width, Indices, Offset))
      return std::nullopt;
  if (Indices.size() != 1 || !Indices.front().second.isOne())
    return std::nullopt;
  TableRead Read = {{}, Indices.front().first, false};

  if (auto *Local = dyn_cast<AllocaInst>(Base)) {
    uint64_t Size = sizeOf(*Local);
    if (!Offset.isZero() || Size < MinTableBytes || Size > LookupTable::Size || Size % 4)
      return std::nullopt;
    Read.Table = {{}, Local, startOfQuiet(Load, *Local)};
    return Read.Table.UnchangedFrom ? std::optional(Read) : std::nullopt;
  }
  auto *Global = dyn_cast<GlobalVariable>(Base);
  if (!hasFixedContents(Global))
    return std::nullopt;
  uint64_t Size = Layout.getTypeAllocSize(Global->getValueType());
  if (Size < MinTableBytes || Offset.uge(Size))
    return std::nullopt;
  Read.IsPart = Size > LookupTable::Size || !Offset.isZero();
  for (unsigned Index = 0; Index < LookupTable::Size && Offset.ult(Size); ++Index, ++Offset) {
    auto *Entry = dyn_cast_or_null<ConstantInt>(
        ConstantFoldLoadFromConst(Global->getInitializer(), Load.getType(), Offset, Layout));
    if (!Entry)
      return std::nullopt;
    append_range(Read.Table.Contents, bitsOfConstant(*Entry));
  }
  return Read;
}

SmallVector<LoadInst *, 4> loadWords(const LookupTable &Table, IRBuilderBase &Builder) {
  IRBuilderBase::InsertPointGuard Guard(Builder);
  Builder.SetInsertPoint(Table.UnchangedFrom);
  SmallVector<LoadInst *, 4> Words;
  for (unsigned Offset = 0; Offset < sizeOf(*Table.Local); Offset += 4)
    Words.push_back(Builder.CreateAlignedLoad(
        Builder.getInt32Ty(), Builder.CreateConstGEP1_32(Builder.getInt8Ty(), Table.Local, Offset),
        Align(4)));
  return Words;
}

LoadInst *loadTogether(ArrayRef<Value *> Bytes, IRBuilderBase &Builder) {
  auto *Lowest = dyn_cast<LoadInst>(Bytes.front()), *First = Lowest, *Last = Lowest;
  for (auto [Index, Byte] : enumerate(Bytes)) {
    auto *Load = dyn_cast<LoadInst>(Byte);
    if (!Load || !Load->isSimple() || !Load->getType()->isIntegerTy(8) ||
        Load->getParent() != Lowest->getParent() ||
        Load->getPointerOperandType() != Lowest->getPointerOperandType() ||
        Load->getPointerOperand()->getPointerOffsetFrom(Lowest->getPointerOperand(),
                                                        Load->getDataLayout()) != int64_t(Index))
      return nullptr;
    First = Load->comesBefore(First) ? Load : First;
    Last = Last->comesBefore(Load) ? Load : Last;
  }
  // Only global memory is sure to take a word at any address.
  if (Lowest->getAlign() < 4 && Lowest->getPointerAddressSpace() != AMDGPUAS::GLOBAL_ADDRESS)
    return nullptr;
  unsigned Count = 0;
  for (Instruction *I = First; I != Last; I = I->getNextNode())
    if (I->mayWriteToMemory() || ++Count == MaxScan)
      return nullptr;
  IRBuilderBase::InsertPointGuard Guard(Builder);
  Builder.SetInsertPoint(Last);
  return Builder.CreateAlignedLoad(Builder.getInt32Ty(), Lowest->getPointerOperand(),
                                   Lowest->getAlign());
}

void promoteLocalTables(Function &F, ArrayRef<AllocaInst *> Tables) {
  for (AllocaInst *Table : Tables)
    Table->setAlignment(std::max(Table->getAlign(), Align(4)));
  // Read by itself, a poison byte did not spoil the others of its word.
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && is_contained(Tables, getUnderlyingObject(Store->getPointerOperand())) &&
        Store->getValueOperand()->getType()->getScalarSizeInBits() < 32 &&
        !isGuaranteedNotToBePoison(Store->getValueOperand()))
      Store->setOperand(0, IRBuilder<>(Store).CreateFreeze(Store->getValueOperand()));

  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
}

ByteRange TableRanges::ofLoad(const Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->isSimple())
    return {};
  auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Load->getPointerOperand()));
  if (!hasFixedContents(Global))
    return {};
  auto [Place, IsNew] = Known.try_emplace(Global);
  if (!IsNew)
    return Place->second;
  // LLVM reads no more than 64 KB in this way.
  if (auto *Bytes = dyn_cast_or_null<ConstantDataArray>(ReadByteArrayFromGlobal(Global, 0))) {
    auto RangeOf = [](char Byte) { return ByteRange::of({Byte, Byte}); };
    ByteRange All = RangeOf(Bytes->getRawDataValues().front());
    for (char Byte : Bytes->getRawDataValues())
      All = All | RangeOf(Byte);
    Place->second = All;
  }
  return Place->second;
}

} // namespace wavefold

// small-code: any code that turns up to eight bits into a half, a bfloat16 or a float --> the cheapest
// decoder with the same table, for several codes at once.
#include "backend-passes/formats/CodeBatch.h"
#include "backend-passes/formats/ConversionCost.h"
#include "backend-passes/formats/ZeroPoint.h"
#include "lowering/Compat.h"
#include "lowering/RuleContext.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/PatternMatch.h"
#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Each result holds a register from the batch's start.
constexpr unsigned MaxCodesInBatch = 8, MaxCodesInVector = 16;
/// How often the rule tries the operands of what it could not replace.
constexpr unsigned MaxRounds = 3;
/// The test for rare codes, in vector instructions, with the branch.
constexpr float CostOfRareTest = 5;

/// An integer may hold a float's bits, if branches, a table or a cast made it.
bool mayBeResult(const Instruction &I) {
  Type *Of = I.getType()->getScalarType();
  if (Of->isIntegerTy(16) || Of->isIntegerTy(32))
    return isa<PHINode, SelectInst, LoadInst>(I) ||
           (isa<BitCastInst>(I) && I.getOperand(0)->getType()->isFPOrFPVectorTy());
  return (Of->is16bitFPTy() || Of->isFloatTy()) && elementsOf(I) <= MaxCodesInVector &&
         !isa<InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I);
}

/// Without this product, LLVM might fuse another into its sum.
bool mayBeFused(const Instruction &I, unsigned Depth = 0) {
  if (I.getOpcode() == Instruction::FMul || I.getOpcode() == Instruction::FDiv)
    return I.hasAllowContract() &&
           (Depth || any_of(I.users(), [](const User *U) { return !isa<IntrinsicInst>(U); }));
  auto *From = isa<UnaryOperator, FPExtInst>(I) ? dyn_cast<Instruction>(I.getOperand(0)) : nullptr;
  return From && Depth < 3 && mayBeFused(*From, Depth + 1);
}

/// Orders the slots so that each two form a pair. One that is left over is doubled.
SmallVector<Slot, 8> inPairs(ArrayRef<Slot> Slots, bool PrefersHalves) {
  auto VectorPlace = [](const Slot &One) -> std::pair<Value *, uint64_t> {
    uint64_t At;
    if (One.Root->getType()->isVectorTy())
      return {One.Root, One.Index};
    for (User *U : One.Root->users())
      if (match(U, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(At))))
        return {At % 2 ? U->getOperand(0) : U, At};
    return {};
  };
  auto AreNeighbours = [&](const Slot &Low, const Slot &High) {
    auto [Vector, At] = VectorPlace(Low);
    return Vector && At % 2 == 0 && Low.Root->getType()->getScalarSizeInBits() == 16 &&
           VectorPlace(High) == std::pair(Vector, At + 1);
  };
  auto AreHalves = [&](const Slot &Low, const Slot &High) {
    return PrefersHalves && Low.Root->getType()->getScalarSizeInBits() == 32 &&
           CodeWriter::areHalvesOfWord(Low.Code, High.Code);
  };
  SmallVector<Slot, 8> Ordered;
  SmallVector<bool, 16> IsTaken(Slots.size());
  using Test = function_ref<bool(const Slot &, const Slot &)>;
  for (Test Fit : {Test(AreNeighbours), Test(AreHalves)})
    for (auto [Low, LowIsTaken] : zip(Slots, IsTaken))
      for (auto [High, HighIsTaken] : zip(Slots, IsTaken))
        if (!LowIsTaken && !HighIsTaken && Fit(Low, High)) {
          Ordered.append({Low, High});
          LowIsTaken = HighIsTaken = true;
        }
  for (auto [Each, Taken] : zip(Slots, IsTaken))
    if (!Taken)
      Ordered.push_back(Each);
  if (Ordered.size() % 2)
    Ordered.push_back(Slot(Ordered.back()));
  return Ordered;
}

class CodePlanner {
public:
  explicit CodePlanner(RuleContext &Context)
      : Context(Context), Dominators(Context.analysis<DominatorTreeAnalysis>()),
        Tables(Context.F, Dominators) {}

  std::vector<CodeBatch> run() {
    SmallSetVector<Instruction *, 32> Small;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Context.F))
      for (Instruction &I : *Block)
        if (mayBeResult(I) && all_of(seq(elementsOf(I)), [&](unsigned Index) {
              std::optional<CodeField> Code = Tables.codeOf({&I, Index});
              return Code ? Code->width() > 1 : ShiftedCode::of({&I, Index}, Tables).has_value();
            }))
          Small.insert(&I);

    std::vector<CodeBatch> Planned;
    SmallPtrSet<const User *, 32> Tried, Failed;
    auto IsNeededBy = [&](User *U) {
      auto *By = cast<Instruction>(U);
      return Failed.contains(By) || (!Small.contains(By) && !isInterior(*By));
    };
    for (unsigned Round = 0; Round < MaxRounds && !Small.empty(); ++Round) {
      auto Roots = to_vector(make_filter_range(Small, [&](Instruction *I) {
        return !Tried.contains(I) && any_of(I->users(), IsNeededBy);
      }));
      Tried.insert(Roots.begin(), Roots.end());
      Failed.insert(Roots.begin(), Roots.end());
      for (CodeBatch &Batch : formBatches(Roots))
        if (choose(Batch)) {
          for (Instruction *Root : Batch.Roots)
            Failed.erase(Root);
          Planned.push_back(std::move(Batch));
        }
    }
    return Planned;
  }

private:
  /// Such as a comparison, on the way to a later result.
  bool isInterior(Instruction &I) {
    return I.getType()->isIntegerTy() && !I.use_empty() && Tables.codeOf({&I}) &&
           all_of(I.users(), [&](User *U) {
             return U->getType()->isVoidTy() ? cast<Instruction>(U)->isTerminator()
                                             : bool(Tables.codeOf({U}));
           });
  }

  /// Null unless all its elements have the same.
  const ValueTable *tableOf(Instruction &Root, SmallVectorImpl<Slot> &Slots, ZeroPoint &Offset) {
    // A byte that one instruction converts is not worth folding 256 times.
    if (mayBeFused(Root) ||
        (isa<SIToFPInst, UIToFPInst>(Root) && Root.getType()->getScalarType()->isFloatTy() &&
         Root.getOperand(0)->getType()->getScalarSizeInBits() == 8 &&
         Tables.codeOf({&Root}).value_or(CodeField()).width() == 8) ||
        !compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), &Root))
      return nullptr;
    const ValueTable *Common = nullptr;
    for (unsigned Index = 0; Index < elementsOf(Root); ++Index) {
      std::optional<ShiftedCode> Shifted = ShiftedCode::of({&Root, Index}, Tables);
      Element X = Shifted ? Shifted->Integer : Element{&Root, Index};
      std::optional<CodeField> Code = Tables.codeOf(X);
      std::optional<ValueTable> Table = Code ? Tables.tableOf(X, *Code) : std::nullopt;
      if (Table && Shifted)
        Table = Shifted->inHalves(std::move(*Table));
      ZeroPoint Its = Shifted ? Shifted->Offset : ZeroPoint();
      if (!Code || !Table || (Common && (*Common != *Table || !(Its == Offset))))
        return nullptr;
      Offset = Its;
      Common = &*Known.insert(std::move(*Table)).first;
      Slots.push_back({&Root, Index, *Code});
    }
    return Common;
  }

  bool runsWith(const Instruction &First, const Instruction &Later) const {
    const BasicBlock *From = First.getParent(), *To = Later.getParent();
    const CycleInfo &Cycles = Context.analysis<CycleAnalysis>();
    return From == To || (Dominators.dominates(From, To) &&
                          Context.analysis<PostDominatorTreeAnalysis>().dominates(To, From) &&
                          Cycles.getCycle(From) == Cycles.getCycle(To));
  }

  std::vector<CodeBatch> formBatches(ArrayRef<Instruction *> Roots) {
    std::vector<CodeBatch> Batches;
    DenseMap<std::pair<const ValueTable *, Type *>, size_t> Open;
    for (Instruction *Root : Roots) {
      SmallVector<Slot, 4> Slots;
      ZeroPoint Offset;
      const ValueTable *Table = tableOf(*Root, Slots, Offset);
      auto IsReadyAt = [&](Instruction &First) {
        return all_of(Slots, [&](const Slot &Each) {
          return Dominators.dominates(Each.Code.Source, placeOf(First));
        });
      };
      if (!Table || !IsReadyAt(*Root))
        continue;
      auto [Entry, IsNew] = Open.try_emplace({Table, Root->getType()->getScalarType()});
      CodeBatch *Last = IsNew ? nullptr : &Batches[Entry->second];
      if (!Last || !(Last->Offset == Offset) ||
          Last->Slots.size() + Slots.size() > MaxCodesInBatch ||
          !runsWith(*Last->Roots.front(), *Root) || !IsReadyAt(*Last->Roots.front())) {
        Entry->second = Batches.size();
        Last = &Batches.emplace_back(CodeBatch{Table, Offset, {}, {}, {}});
      }
      Last->Roots.insert(Root);
      append_range(Last->Slots, Slots);
    }
    return Batches;
  }

  /// Writes the code in a block of its own, and takes it away again.
  float costOf(const Decoding &With, ArrayRef<Slot> Slots) const {
    BasicBlock *Scratch = BasicBlock::Create(Context.F.getContext(), "", &Context.F);
    CodeWriter Writer(new UnreachableInst(Context.F.getContext(), Scratch), With.width(),
                      With.Flip);
    With.write(Writer, codesOf(Slots));
    float Total = With.setUpCost(Context.GPU) + !With.Exceptions.empty() * CostOfRareTest;
    for (Instruction &I : *Scratch)
      Total += conversionCostOf(I, Context.GPU);
    Scratch->dropAllReferences();
    Scratch->eraseFromParent();
    return Total;
  }

  ArrayRef<Decoding> decodingsFor(const ValueTable &Table, Type *Of) {
    auto [Entry, IsNew] = Decodings.try_emplace({&Table, Of});
    LLVMContext &Scope = Of->getContext();
    for (Type *Format : {Type::getHalfTy(Scope), Type::getBFloatTy(Scope), Type::getFloatTy(Scope)})
      if (IsNew && (Of == Format || Of->isIntegerTy(Format->getScalarSizeInBits())))
        append_range(Entry->second, decodingsOf(Table, Format, Context.F, Context.GPU));
    return Entry->second;
  }

  bool choose(CodeBatch &Batch) {
    Instruction &First = *Batch.Roots.front();
    auto Sources =
        to_vector(map_range(Batch.Slots, [](const Slot &Each) { return Each.Code.Source; }));
    Sources.push_back(Batch.Offset.Number);
    float Stock = costOfWhatDiesWith(Batch.Roots.getArrayRef(), Sources, Tables, Context.GPU);
    if (Batch.Offset.Number)
      Stock -= 2 + Batch.Slots.size() / 2.f;
    // A small gain may be one that LLVM finds too.
    float Best = std::min(Stock - 0.9f, Stock * 0.9f);
    SmallVector<Slot, 8> Plain = Batch.Slots;
    ArrayRef<Decoding> All = decodingsFor(*Batch.Table, First.getType()->getScalarType());
    for (const Decoding &With : All)
      for (bool PrefersHalves : {false, true}) {
        SmallVector<Slot, 8> Slots = inPairs(Plain, PrefersHalves);
        if (float Cost = costOf(With, Slots); Cost < Best)
          std::tie(Best, Batch.Chosen, Batch.Slots) = std::tuple(Cost, With, Slots);
      }
    constexpr float DearCode = 8;
    if (All.empty() && First.getType()->isFPOrFPVectorTy() && Stock > DearCode * Plain.size())
      Context.missed(First,
                     "no decoder gives this table of " + Twine(Batch.Table->size()) + " values");
    return Batch.Chosen.By &&
           Context.mayRewrite(First, "decoding " + Twine(Plain.size()) + " code(s) of " +
                                         Twine(Batch.Chosen.width()) + " bits " +
                                         Batch.Chosen.description());
  }

  RuleContext &Context;
  const DominatorTree &Dominators;
  ValueTables Tables;
  std::set<ValueTable> Known;
  DenseMap<std::pair<const ValueTable *, Type *>, SmallVector<Decoding, 4>> Decodings;
};

} // namespace

void decodeSmallCodes(RuleContext &Context) {
  CodePlanner Planner(Context);
  std::vector<CodeBatch> Batches = Planner.run();
  // One result may be another batch's source, so none is replaced until all are written.
  SmallVector<std::pair<Instruction *, Value *>> Results;
  for (const CodeBatch &Batch : Batches)
    append_range(Results, writeBatch(Batch));
  SmallVector<Instruction *> Replaced;
  for (auto [Old, New] : Results) {
    Context.replace(*Old, New);
    Replaced.push_back(Old);
  }
  eraseWithIdleDecisions(Context.F, Replaced);
}

} // namespace wavefold

#include "backend-passes/lanes/reduce/WideSums.h"

#include "backend-passes/bits/BitSources.h"
#include "backend-passes/lanes/ShuffleCall.h"
#include "backend-passes/lanes/reduce/Pieces.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// Own + zext(shuffle(low word)), where High shuffles the other word.
struct PartialSum {
  Instruction *Sum;
  Value *Own;
  ShuffleCall *High;
};

SmallVector<PartialSum> findPartialSums(Function &F) {
  SmallVector<PartialSum> Found;
  SmallVector<ShuffleCall *> Shuffles = shufflesOf(F);
  for (auto [Low, High] : zip(Shuffles, drop_begin(Shuffles))) {
    if (Low->address() != High->address() || !Low->hasOneUse() || !isa<ZExtInst>(Low->user_back()))
      continue;
    for (User *U : Low->user_back()->users())
      if (Value *Own; U->getType()->isIntegerTy(64) &&
                      match(U, m_c_Add(m_Specific(Low->user_back()), m_Value(Own)))) {
        auto *Sum = cast<Instruction>(U);
        if (Sum->getParent() == High->getParent() && High->comesBefore(Sum))
          Found.push_back({Sum, Own, High});
      }
  }
  return Found;
}

Value *highWordOf(IRBuilderBase &Builder, Value *Wide) {
  return Builder.CreateTrunc(Builder.CreateLShr(Wide, 32), Builder.getInt32Ty());
}

/// high + trunc(sum >> 32) --> trunc((sum + (zext(high) << 32)) >> 32)
void rejoinResult(const PartialSum &Part, RuleContext &Context) {
  if (!Part.High->hasOneUse())
    return;
  Instruction *Word = Part.High->user_back();
  if (!match(Word, m_c_Add(m_Specific(Part.High),
                           m_Trunc(m_LShr(m_Specific(Part.Sum), m_SpecificInt(32))))) ||
      !Context.mayRewrite(*Word, "adding the two words as one 64-bit value"))
    return;
  IRBuilder<> Builder(Part.Sum->getNextNode());
  Value *Moved = Builder.CreateShl(Builder.CreateZExt(Part.High, Part.Sum->getType()), 32);
  Word->replaceAllUsesWith(highWordOf(Builder, Builder.CreateAdd(Part.Sum, Moved)));
  // Or the sum would seem to be needed for more than its low word.
  RecursivelyDeleteTriviallyDeadInstructions(Word);
}

} // namespace

void rejoinWideSums(RuleContext &Context) {
  SmallVector<PartialSum> Parts = findPartialSums(Context.F);
  if (Parts.size() < 2)
    return;
  PieceViews Views(/*ReordersFloats=*/false);
  std::optional<BitSources> Sources;
  for (const auto &[Sum, Own, High] : Parts) {
    if (equal(Views.of(High->word()), drop_begin(Views.of(Own), 2)) ||
        !Context.analysis<DominatorTreeAnalysis>().dominates(Own, High))
      continue;
    if (!Sources)
      Sources.emplace(Context.F);
    IRBuilder<> Builder(High);
    if (equal(Sources->of(High->word()), drop_begin(Sources->of(Own), 32)) &&
        Context.mayRewrite(*High, "taking the high word from the 64-bit value")) {
      Context.eraseIfUnused(High->word());
      High->setWord(highWordOf(Builder, Own));
    }
  }
  for (const PartialSum &Part : Parts)
    rejoinResult(Part, Context);
}

} // namespace wavefold

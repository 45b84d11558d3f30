#include "backend-passes/trial/Risk.h"

#include "isa/Estimate.h"
#include "lowering/Compat.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>
#include <numeric>

using namespace llvm;

namespace wavefold {
namespace {

/// Both come from ggml's matrix-vector kernels. LLVM's schedule took up to 1.7 registers for each
/// that is alive in the IR, and undid no gain that left under two fifths of the work.
constexpr double RegistersForOneAlive = 1.75, SafeShareOfWork = 0.4;

/// The registers that a value takes. Each element of a vector of bytes gets its own.
unsigned registersOf(const Value &V, const DataLayout &Layout) {
  Type *Of = V.getType();
  if (!Of->isSized())
    return 0;
  if (auto *Vector = dyn_cast<FixedVectorType>(Of);
      Vector && Of->getScalarSizeInBits() < 16 && !Of->isPtrOrPtrVectorTy())
    return Vector->getNumElements();
  return divideCeil(Layout.getTypeSizeInBits(Of).getFixedValue(), 32);
}

/// The most registers, of both kinds, that are alive at once if the instructions keep their order.
unsigned mostAlive(Function &F, const LoopInfo &Loops) {
  DenseMap<const Value *, unsigned> Places;
  DenseMap<const Loop *, unsigned> LoopEnds;
  unsigned Count = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *Block)
      Places[&I] = Count += !compat::isDebugOrPseudo(I);
    for (const Loop *Around = Loops.getLoopFor(Block); Around; Around = Around->getParentLoop())
      LoopEnds[Around] = Count;
  }
  std::vector<int> Changes(Count + 1);
  auto Add = [&](const Value &V, const BasicBlock &Home) {
    unsigned First = Places.lookup(&V), Last = First;
    for (const Use &U : V.uses()) {
      const auto *Reader = cast<Instruction>(U.getUser());
      if (const auto *Phi = dyn_cast<PHINode>(Reader))
        Reader = Phi->getIncomingBlock(U)->getTerminator();
      Last = std::max(Last, Places.lookup(Reader));
      for (const Loop *Around = Loops.getLoopFor(Reader->getParent());
           Around && !Around->contains(&Home); Around = Around->getParentLoop())
        Last = std::max(Last, LoopEnds[Around]);
    }
    int Size = registersOf(V, F.getDataLayout());
    Changes[First] += Size;
    Changes[Last] -= Size;
  };
  for (Argument &Each : F.args())
    Add(Each, F.getEntryBlock());
  for (Instruction &I : instructions(F))
    Add(I, *I.getParent());
  std::partial_sum(Changes.begin(), Changes.end(), Changes.begin());
  return *max_element(Changes);
}

bool isCrowded(Function &F, FunctionAnalysisManager &Analyses) {
  return mostAlive(F, Analyses.getResult<LoopAnalysis>(F)) * RegistersForOneAlive >
         Target::of(F)->vgprsAtMostWaves();
}

bool picksPartOfWord(const Instruction &I) {
  using namespace PatternMatch;
  if (isa<ZExtInst, SExtInst>(I))
    return is_contained({8u, 16u}, I.getOperand(0)->getType()->getScalarSizeInBits()) &&
           !isa<LoadInst>(I.getOperand(0));
  return match(&I, m_And(m_Value(), m_CombineOr(m_SpecificInt(0xff), m_SpecificInt(0xffff))));
}

double weighted(Function &F, FunctionAnalysisManager &Analyses,
                function_ref<bool(const Instruction &)> Counts) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  double Work = 0;
  for (const Instruction &I : instructions(F))
    if (Counts(I))
      Work += std::pow(assembly::LoopTurns, Loops.getLoopDepth(I.getParent()));
  return Work;
}

/// A broadcast has a uniform result, but takes a vector instruction and two scalar ones.
double workOf(Function &F, FunctionAnalysisManager &Analyses) {
  return divergentWork(F, Analyses) +
         3 * weighted(F, Analyses, [](const Instruction &I) {
           return PatternMatch::match(&I, PatternMatch::m_Intrinsic<Intrinsic::amdgcn_readlane>());
         });
}

} // namespace

double divergentWork(Function &F, FunctionAnalysisManager &Analyses) {
  UniformityInfo &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
  return weighted(F, Analyses, [&](const Instruction &I) {
    return !isa<PHINode>(I) && compat::isDivergent(Uniformity, &I);
  });
}

Risk::Risk(Function &Before, Function &After, FunctionAnalysisManager &Analyses)
    : OfRegisters(isCrowded(After, Analyses)),
      OfCycles(workOf(After, Analyses) >= workOf(Before, Analyses) * SafeShareOfWork) {}

Risk Risk::fromMachineRules(Function &F, FunctionAnalysisManager &Analyses) {
  // A few folds hardly change the schedule, and a trial would cost every file with a large kernel.
  constexpr int ManyParts = 8;
  Risk Found;
  Found.OfRegisters = Target::of(F)->hasSDWA() && isEnabled(Rule::Sdwa, F) &&
                      count_if(instructions(F), picksPartOfWord) >= ManyParts &&
                      isCrowded(F, Analyses);
  return Found;
}

} // namespace wavefold

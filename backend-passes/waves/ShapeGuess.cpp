// Both bodies are built in copies of the kernel, which have no name and so draw no remarks. The
// kernel takes them only if its trial code is cheaper by more than the test, at the same occupancy.
#include "backend-passes/waves/ShapeGuess.h"

#include "backend-passes/common/Rewritten.h"
#include "backend-passes/trial/TrialBuild.h"
#include "backend-passes/waves/LaunchSize.h"
#include "lowering/Compat.h"
#include "lowering/ShapeGuard.h"
#include "lowering/WaveBuilder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <cmath>

using namespace llvm;

namespace wavefold {
namespace {

/// What the scalar instructions and the branch of the test are worth in vector instructions.
constexpr double TestCost = 2.5;

/// Fills in what the launches leave open with what the kernel's own code suggests.
BlockShape guessFor(Function &Kernel, const Target &GPU) {
  BlockShape Launches = BlockShape::of(Kernel);
  bool ReadsRows = false, ReadsWidth = false;
  for (Instruction &I : instructions(Kernel)) {
    ReadsRows |= workItemDimension(&I).value_or(0) > 0;
    ReadsWidth |= launchSizeDimension(&I, Launches) == 0u;
  }
  BlockShape Guess = BlockShape::parse(Kernel.getFnAttribute(GuessAttribute).getValueAsString())
                         .value_or(BlockShape());
  Guess.MayBePartial = Launches.MayBePartial;
  if (!Guess.saysAnything() && !ReadsRows)
    Guess.Size[1] = Guess.Size[2] = 1;
  // Each fact makes the guess fail more often, so X gets one only where that can gain something.
  if (!Guess.Size[0] && Guess.XMultiple == 1 && (ReadsWidth || !Guess.isOneDimensional())) {
    Guess.XMultiple = GPU.waveSize();
    // The hardware's limit is every kernel's default bound, and so says nothing about this one.
    if (unsigned Bound = launchBound(Kernel); Guess.isOneDimensional() && Bound < MaxBlockThreads)
      Guess.Size[0] = Bound;
  }
  return Guess;
}

bool canBeCopied(const Function &Kernel) {
  static const Regex Label("^[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:", Regex::Newline);
  return none_of(instructions(Kernel), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    // A label in assembly must be unique, and a convergence token may belong to the entry block.
    const auto *Assembly = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    return I.getType()->isTokenTy() || (Call && Call->cannotDuplicate()) ||
           (Assembly && Label.match(Assembly->getAsmString()));
  });
}

/// Appends a copy of the blocks of \p From to \p To, which has the same arguments.
void appendBody(const Function &From, Function &To) {
  ValueToValueMapTy Copies;
  for (auto [Old, New] : zip(From.args(), To.args()))
    Copies[&Old] = &New;
  SmallVector<BasicBlock *> Blocks;
  for (const BasicBlock &Block : From) {
    Blocks.push_back(CloneBasicBlock(&Block, Copies, "", &To));
    Copies[&Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Copies);
}

/// The rules add attributes to a function, and withdraw its promises to need no input.
void mergeAttributes(const Function &From, Function &To) {
  auto IsPromise = [](Attribute A) {
    return A.isStringAttribute() && A.getKindAsString().starts_with("amdgpu-no-");
  };
  for (Attribute A : To.getAttributes().getFnAttrs())
    if (IsPromise(A) && !From.hasFnAttribute(A.getKindAsString()))
      To.removeFnAttr(A.getKindAsString());
  for (Attribute A : From.getAttributes().getFnAttrs())
    if (!IsPromise(A) && !(A.isStringAttribute() && To.hasFnAttribute(A.getKindAsString())))
      To.addFnAttr(A);
  inheritRewrites(To, From);
}

void forkToLastBody(RuleContext &Context) {
  forkOnShape(Context, *find_if(reverse(Context.F), [](BasicBlock &B) { return pred_empty(&B); }));
  Context.markChanged();
}

struct Candidate {
  Function *Kernel;
  BlockShape Guess;
  /// The kernel as it is without the guess, and with both bodies.
  Function *General, *Forked;
};

class ShapeGuesser {
public:
  ShapeGuesser(FunctionAnalysisManager &Analyses, OptimizationLevel Level, FinishBody Finish)
      : Analyses(Analyses), Level(Level), Finish(Finish) {}

  void run(ArrayRef<Function *> Kernels) {
    SmallVector<Candidate> Candidates;
    SmallVector<Function *> Trials;
    for (Function *Kernel : Kernels)
      if (std::optional<Candidate> Found = prepare(*Kernel)) {
        Candidates.push_back(*Found);
        Trials.append({Found->General, Found->Forked});
      }
    if (Candidates.empty())
      return;
    for (Function *Trial : Trials)
      Trial->setName("wavefold.trial");
    StringMap<TrialFigures> Figures =
        buildOnTrial(Trials, Level == OptimizationLevel::O3   ? CodeGenOptLevel::Aggressive
                             : Level == OptimizationLevel::O1 ? CodeGenOptLevel::Less
                                                              : CodeGenOptLevel::Default);
    for (const Candidate &C : Candidates) {
      StringRef Problem = reasonToDecline(Figures.lookup(C.General->getName()),
                                          Figures.lookup(C.Forked->getName()));
      if (Problem.empty())
        accept(C);
      else
        decline(*C.Kernel, C.Guess, Problem);
      erase(*C.General);
      erase(*C.Forked);
    }
  }

private:
  static constexpr StringLiteral GainsTooLittle = "it would save no more than its test costs";

  Function &copyOf(Function &Kernel) {
    Function *Copy = Function::Create(Kernel.getFunctionType(), GlobalValue::ExternalLinkage,
                                      Kernel.getAddressSpace(), "", Kernel.getParent());
    Copy->copyAttributesFrom(&Kernel);
    appendBody(Kernel, *Copy);
    return *Copy;
  }

  void erase(Function &Copy) {
    Analyses.clear(Copy, Copy.getName());
    Copy.eraseFromParent();
  }

  /// Takes \p Copy through the rules as if it declared the shape, with no guard.
  void specialize(Function &Copy, const BlockShape &Guess) {
    Copy.addFnAttr(BlockAttribute, Guess.str());
    Attribute Disabled = Copy.getFnAttribute(DisableAttribute);
    addToDisabled(Copy, infoOf(Rule::ShapeGuard).Name);
    Finish(Copy, /*HasNewShape=*/true);
    Copy.removeFnAttr(DisableAttribute);
    if (Disabled.isValid())
      Copy.addFnAttr(Disabled);
  }

  /// A rough count of vector instructions, to spare most kernels the trial.
  double divergentWork(Function &F) {
    UniformityInfo &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
    LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
    double Work = 0;
    for (const Instruction &I : instructions(F))
      if (!isa<PHINode>(I) && compat::isDivergent(Uniformity, &I))
        Work += std::pow(LoopWeight, Loops.getLoopDepth(I.getParent()));
    return Work;
  }

  std::optional<Candidate> prepare(Function &Kernel) {
    const Target &GPU = *Target::of(Kernel);
    BlockShape Guess = guessFor(Kernel, GPU);
    Kernel.removeFnAttr(GuessAttribute);
    if (!canBeCopied(Kernel)) {
      decline(Kernel, Guess, "it holds code that must not be copied");
      return std::nullopt;
    }
    Function &General = copyOf(Kernel), &Forked = copyOf(Kernel);
    Finish(General, /*HasNewShape=*/false);
    EliminateUnreachableBlocks(General);
    Analyses.invalidate(General, PreservedAnalyses::none());
    specialize(Forked, Guess);
    if (divergentWork(General) - divergentWork(Forked) <= TestCost) {
      erase(General);
      erase(Forked);
      decline(Kernel, Guess, GainsTooLittle);
      return std::nullopt;
    }
    appendBody(General, Forked);
    runRule({Stage::Late, Rule::ShapeGuess}, forkToLastBody, Forked, GPU, &Analyses);
    mergeAttributes(General, Forked);
    Forked.removeFnAttr(BlockAttribute);
    return Candidate{&Kernel, Guess, &General, &Forked};
  }

  static StringRef reasonToDecline(const TrialFigures &General, const TrialFigures &Forked) {
    if (!General.Occupancy || !Forked.Occupancy)
      return "its occupancy cannot be told";
    if (General.Cost - (Forked.Cost - General.Cost) <= TestCost)
      return GainsTooLittle;
    if (Forked.Occupancy < General.Occupancy)
      return "it would lower the occupancy";
    if (Forked.ScratchBytes > General.ScratchBytes || Forked.LdsBytes > General.LdsBytes)
      return "it would take more scratch or LDS";
    return "";
  }

  void decline(Function &Kernel, const BlockShape &Guess, StringRef Why) {
    remarkMissed(Rule::ShapeGuess, Kernel, {},
                 "no body for blocks of " + Guess.str() + ", as " + Why);
    Finish(Kernel, /*HasNewShape=*/false);
  }

  /// Builds the first body once more, under the kernel's name, for the sake of the rules' remarks.
  void remarkOn(Function &Kernel, const BlockShape &Guess) {
    if (!OptimizationRemarkEmitter::allowExtraAnalysis(Kernel, "wavefold"))
      return;
    remarkRewritten(Rule::ShapeGuess, Kernel, {},
                    "blocks of " + Guess.str() + " get a body of their own");
    Function &Copy = copyOf(Kernel);
    Copy.takeName(&Kernel);
    Copy.setSubprogram(Kernel.getSubprogram());
    specialize(Copy, Guess);
    Kernel.takeName(&Copy);
    erase(Copy);
  }

  void accept(const Candidate &C) {
    Function &Kernel = *C.Kernel;
    remarkOn(Kernel, C.Guess);
    Analyses.invalidate(Kernel, PreservedAnalyses::none());
    for (BasicBlock &Block : Kernel)
      Block.dropAllReferences();
    Kernel.erase(Kernel.begin(), Kernel.end());
    Kernel.splice(Kernel.end(), C.Forked);
    for (auto [Old, New] : zip(C.Forked->args(), Kernel.args()))
      Old.replaceAllUsesWith(&New);
    mergeAttributes(*C.Forked, Kernel);
    assert(!verifyFunction(Kernel, &errs()) && "the two bodies do not make a valid kernel");
  }

  FunctionAnalysisManager &Analyses;
  OptimizationLevel Level;
  FinishBody Finish;
};

} // namespace

bool hasShapeToGuess(const Function &F) {
  return F.hasFnAttribute(GuessAttribute) && !F.hasFnAttribute(LinkTimeAttribute) &&
         !F.hasOptNone() && !F.hasOptSize() && Target::of(F) && isEnabled(Rule::ShapeGuess, F) &&
         !BlockShape::of(F).saysAnything();
}

void testGuessedShapes(ArrayRef<Function *> Kernels, FunctionAnalysisManager &Analyses,
                       OptimizationLevel Level, FinishBody Finish) {
  ShapeGuesser(Analyses, Level, Finish).run(Kernels);
}

} // namespace wavefold

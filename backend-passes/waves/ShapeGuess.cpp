// Both bodies are built in copies of the kernel. The
// kernel takes them only if its trial code is cheaper by more than the test, at the same occupancy.
#include "backend-passes/waves/ShapeGuess.h"

#include "backend-passes/common/Rewritten.h"
#include "backend-passes/trial/Copies.h"
#include "backend-passes/trial/Risk.h"
#include "backend-passes/waves/LaunchSize.h"
#include "lowering/Compat.h"
#include "lowering/Remarks.h"
#include "lowering/ShapeGuard.h"
#include "lowering/WaveBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <list>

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
  return canMoveBody(Kernel) && none_of(instructions(Kernel), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           // A label in assembly must be unique, and a convergence token may belong to the entry block.
           const auto *Assembly = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
           return I.getType()->isTokenTy() || (Call && Call->cannotDuplicate()) ||
                  (Assembly && Label.match(Assembly->getAsmString()));
         });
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

constexpr StringLiteral GainsTooLittle = "it would save no more than its test costs";

StringRef reasonToDecline(const TrialFigures &General, const TrialFigures &Forked) {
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

struct GuessedKernel {
  GuessedKernel(Function &Kernel, const Workshop &Shop)
      : Kernel(Kernel), Shop(Shop), Guess(guessFor(Kernel, *Target::of(Kernel))) {
    Kernel.removeFnAttr(GuessAttribute);
  }

  /// Gives the reason why the guess is not worth a trial, if there is one.
  StringRef buildBothBodies() {
    if (!canBeCopied(Kernel))
      return "it holds code that must not be copied";
    Function &Plain = *General.emplace(Kernel, Shop.Analyses),
             &Both = *Forked.emplace(Kernel, Shop.Analyses);
    Shop.Finish(Plain);
    EliminateUnreachableBlocks(Plain);
    Shop.Analyses.invalidate(Plain, PreservedAnalyses::none());
    Said.emplace(Both);
    specialize(Both);
    if (divergentWork(Plain, Shop.Analyses) - divergentWork(Both, Shop.Analyses) <= TestCost)
      return GainsTooLittle;
    appendBody(Plain, Both);
    runRule({Stage::Late, Rule::ShapeGuess}, forkToLastBody, Both, *Target::of(Kernel),
            &Shop.Analyses);
    mergeAttributes(Plain, Both);
    noteRewrite(Both, Rule::ShapeGuess);
    Both.removeFnAttr(BlockAttribute);
    return "";
  }

  /// Takes \p Body through the rules as if it declared the shape, with no guard.
  void specialize(Function &Body) const {
    Body.addFnAttr(BlockAttribute, Guess.str());
    Attribute Disabled = Body.getFnAttribute(DisableAttribute);
    addToDisabled(Body, infoOf(Rule::ShapeGuard).Name);
    Shop.Finish(Body);
    Body.removeFnAttr(DisableAttribute);
    if (Disabled.isValid())
      Body.addFnAttr(Disabled);
  }

  void decline(StringRef Why) const {
    remarkMissed(Rule::ShapeGuess, Kernel, {},
                 "no body for blocks of " + Guess.str() + ", as " + Why);
    Shop.Finish(Kernel);
  }

  void accept() {
    Forked->replace(Kernel);
    remarkRewritten(Rule::ShapeGuess, Kernel, {},
                    "blocks of " + Guess.str() + " get a body of their own");
    Said->release(Kernel);
  }

  Function &Kernel;
  const Workshop &Shop;
  const BlockShape Guess;
  /// The kernel as it is without the guess, and with both bodies.
  std::optional<Copy> General, Forked;
  std::optional<HeldRemarks> Said;
};

} // namespace

bool hasShapeToGuess(const Function &F) {
  return F.hasFnAttribute(GuessAttribute) && !F.hasFnAttribute(LinkTimeAttribute) &&
         !F.hasOptNone() && !F.hasOptSize() && Target::of(F) && isEnabled(Rule::ShapeGuess, F) &&
         !BlockShape::of(F).saysAnything();
}

void testGuessedShapes(ArrayRef<Function *> Kernels, const Workshop &Shop) {
  std::list<GuessedKernel> Candidates;
  SmallVector<Function *> Trials;
  for (Function *Kernel : Kernels) {
    GuessedKernel &Next = Candidates.emplace_back(*Kernel, Shop);
    if (StringRef Problem = Next.buildBothBodies(); Problem.empty()) {
      Trials.append({&**Next.General, &**Next.Forked});
    } else {
      Next.decline(Problem);
      Candidates.pop_back();
    }
  }
  std::vector<TrialFigures> Figures = Shop.buildOnTrial(Trials);
  for (auto [Index, Each] : enumerate(Candidates))
    if (StringRef Problem = reasonToDecline(Figures[2 * Index], Figures[2 * Index + 1]);
        Problem.empty())
      Each.accept();
    else
      Each.decline(Problem);
}

} // namespace wavefold

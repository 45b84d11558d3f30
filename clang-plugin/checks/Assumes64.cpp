// __shfl_xor(v, 32), or a wave of `threadIdx.x % 64`, in a build for wave32.
#include "clang-plugin/checks/Checker.h"

using namespace clang;

namespace wavefold {

/// A step of 32 gives a lane its own value on wave32, which does no harm to a maximum.
static bool mayRepeat(const Body &In, const CallExpr &Shuffle) {
  const auto *Operator = In.user<BinaryOperator>(Shuffle);
  const auto *Call = In.user<CallExpr>(Shuffle);
  return (Call && nameHolds(calleeName(*Call), {"max", "min"})) ||
         (Operator &&
          llvm::is_contained({BO_Or, BO_And, BO_OrAssign, BO_AndAssign}, Operator->getOpcode()));
}

/// As in `if (width > 32)` or `if (distance < warpSize)`, where the values are not known.
static bool testsSize(const Checker &C, const Expr &Condition) {
  return C.Numbers.numbersOf(Condition).All.size() != 1 &&
         C.Meanings.anyPart(Condition, [&](const Expr &Part) {
           const auto *Test = dyn_cast<BinaryOperator>(&Part);
           if (!Test || !Test->isComparisonOp())
             return false;
           Numbers Left = C.Numbers.numbersOf(*Test->getLHS()),
                   Right = C.Numbers.numbersOf(*Test->getRHS());
           return Left.From == Numbers::Uniform && (Right.is(32) || Right.is(64));
         });
}

/// Whether a test, a caller, or the host's choice among instantiations may keep the lane below 32.
static bool mayBeLimited(Checker &C, const Body &In, const WaveCall &Shuffle) {
  const ValueDecl *Distance = namedDecl(C.Meanings.strip(*Shuffle.Lane));
  std::optional<Counter> Loop = C.Numbers.asCounter(Distance);
  auto IsParameter = [](const Expr &Part) { return isa<SubstNonTypeTemplateParmExpr>(Part); };
  if (C.isUnderTest(In, *Shuffle.Call,
                    [&](const Expr &Condition) { return testsSize(C, Condition); }) ||
      (C.instantiationsOf(In) > 1 && (Loop ? C.Meanings.anyPart(*Loop->Start, IsParameter) ||
                                                 C.Meanings.anyPart(*Loop->Condition, IsParameter)
                                           : C.Meanings.anyPart(*Shuffle.Lane, IsParameter))))
    return true;
  return isa_and_present<ParmVarDecl>(Distance) &&
         llvm::any_of(C.Index.definitionsOf(*Distance), [&](const Definition &Passed) {
           return !C.PresentThreads.runs(*Passed.In, *Passed.Value);
         });
}

static bool namesHighLane(Checker &C, const Body &In, const WaveCall &Shuffle) {
  Numbers Lane = C.Numbers.numbersOf(*Shuffle.Lane);
  if (!Lane.lieIn(0, 63) || Lane.lieIn(0, 31) || Lane.From == Numbers::FromThread)
    return false;
  if (Lane.From == Numbers::ByThread) {
    // A source is taken modulo 32, which is right where it lies in the thread's own half.
    Threads Present = C.PresentThreads.threadsAt(In, *Shuffle.Call);
    return Shuffle.Kind == WaveCall::ReadLane &&
           llvm::any_of(llvm::seq(MaxBlockThreads),
                        [&](unsigned X) { return Present[X] && ((Lane.All[X] ^ X) & 32) != 0; });
  }
  bool WorksByChance =
      Shuffle.Kind == WaveCall::ReadLane ? Lane.is(63) : mayRepeat(In, *Shuffle.Call);
  return (!WorksByChance || C.AssumedGroups.of(In).Of64) && !mayBeLimited(C, In, Shuffle);
}

static bool needsGroupOf64(Checker &C, const Body &In, const WaveCall &Found) {
  if (!C.AssumedGroups.of(In).Of64 || Found.Kind == WaveCall::Barrier)
    return false;
  if (!Found.isShuffle())
    return C.AssumedGroups.of(In).IsEvident;
  Numbers Lane = C.Numbers.numbersOf(*Found.Lane);
  if (Found.Kind == WaveCall::ReadLane)
    return Lane.From == Numbers::Uniform && Lane.isKnown();
  // A reduction over the wave, whose result the code takes for that of 64 threads.
  std::optional<Counter> Loop = C.Numbers.asCounter(namedDecl(C.Meanings.strip(*Found.Lane)));
  return Loop && C.AssumedGroups.of(In).IsEvident &&
         C.Meanings.anyPart(*Loop->Start,
                            [&](const Expr &Part) { return C.Meanings.isWaveSize(Part); });
}

static void checkComparison(Checker &C, const Body &In, const BinaryOperator &Test) {
  for (auto [Mask, Constant] :
       {std::pair(Test.getLHS(), Test.getRHS()), {Test.getRHS(), Test.getLHS()}}) {
    if (C.Meanings.widthOf(*Mask) != 64 || !isBallot(C.Meanings.resolve(*Mask)) ||
        C.Meanings.widthOf(*Mask->IgnoreParenImpCasts()) != 64 ||
        C.Meanings.constantOf(*Constant) != UINT64_MAX || !C.PresentThreads.runs(In, Test))
      continue;
    C.report(
        Test.getOperatorLoc(),
        "a mask never has 64 lanes on wave32; compare it with wavefold::lane_mask::full().bits()",
        C.isPlainConstant(*Constant) && C.ReachingWaves.runsInFullWaves(In) &&
                !C.AssumedGroups.of(In).Of64
            ? C.fix().replaceConstant(*Constant, "wavefold::lane_mask::full().bits()")
            : C.fix());
  }
}

void checkAssumes64(Checker &C) {
  if (C.WaveSize != 32)
    return;
  C.forEachWaveCall([&](const Body &In, const WaveCall &Found) {
    if (!C.spansWave(Found))
      return;
    bool NamesLane = Found.isShuffle() && namesHighLane(C, In, Found);
    if ((NamesLane || needsGroupOf64(C, In, Found)) && C.PresentThreads.runs(In, *Found.Call))
      C.report(
          Found.Call->getExprLoc(),
          "'" + calleeName(*Found.Call) + "' " +
              (NamesLane
                   ? "reaches past lane 31, where a wave32 ends"
                   : "spans 32 lanes on wave32, but the code around it counts threads in 64s") +
              "; write the code in terms of warpSize");
  });
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    if (const auto *Test = dyn_cast<BinaryOperator>(&E); Test && Test->isEqualityOp())
      checkComparison(C, In, *Test);
  });
}

} // namespace wavefold

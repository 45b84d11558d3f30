// for (int d = 16; d; d /= 2)  -->  for (int d = warpSize / 2; d; d /= 2), where ids count in waves.
#include "clang-plugin/checks/SpreadOfValue.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr int64_t StepsOf32Lanes[] = {1, 2, 4, 8, 16};

/// What all the shuffles of a function do.
struct Steps {
  std::set<int64_t> Unrolled;
  /// Whether one may join the halves of the wave, or names the edge between them.
  bool KnowsHalves = false;
};

class ReductionCheck {
public:
  explicit ReductionCheck(Checker &C) : C(C) {}

  void visit(const Body &In, const WaveCall &Found) {
    if (!Found.isShuffle() || Found.Kind == WaveCall::ReadLane ||
        !(C.Ids.of(In).OfWave || C.Ids.of(In).Of64) || !C.spansWave(Found))
      return;
    Numbers Distance = C.Counts.numbersOf(*Found.Lane);
    bool IsLoop = llvm::equal(Distance.All, StepsOf32Lanes);
    if ((!IsLoop && !(Distance.is(16) && llvm::equal(stepsOf(In).Unrolled, StepsOf32Lanes))) ||
        isFinishedNearby(In) || !C.bringsHighLanes(In, *Found.Call) ||
        isSecondStage(C, In, *Found.Value))
      return;
    std::optional<Counter> Loop = C.Counts.asCounter(namedDecl(C.Facts.strip(*Found.Lane)));
    std::string Problem = Found.Kind == WaveCall::Up ? "this scan" : "this reduction";
    C.report(Loop ? Loop->Loop->getBeginLoc() : Found.Call->getExprLoc(),
             Problem +
                 " covers 32 lanes, but the code around it counts in whole waves, so it misses "
                 "half of a wave64; let its distance reach warpSize / 2",
             Loop && isSure(In, Found, *Loop) ? lengthen(*Loop) : C.fix());
  }

private:
  const Steps &stepsOf(const Body &In) {
    auto [Known, IsNew] = ByFunction.try_emplace(&In);
    Steps &All = Known->second;
    if (!IsNew)
      return All;
    for (const Expr *E : In.Expressions) {
      std::optional<WaveCall> Found = asUsersWaveCall(C.Facts, In, *E);
      if (!Found || !Found->isShuffle())
        continue;
      Numbers Lane = C.Counts.numbersOf(*Found->Lane);
      if (Found->Kind == WaveCall::ReadLane) {
        All.KnowsHalves |= Lane.is(31) || Lane.is(32) || Lane.From != Numbers::Uniform;
        continue;
      }
      All.KnowsHalves |= Lane.is(32);
      if (Lane.All.size() == 1)
        All.Unrolled.insert(Lane.All.front());
    }
    return All;
  }

  /// A step of 32 may follow in the function, or in its caller.
  bool isFinishedNearby(const Body &In) {
    auto [Known, IsNew] = Finished.try_emplace(&In);
    if (IsNew)
      Known->second =
          stepsOf(In).KnowsHalves || llvm::any_of(C.Index.callsOf(In), [&](const Reference &Call) {
            return stepsOf(*Call.In).KnowsHalves;
          });
    return Known->second;
  }

  bool isSure(const Body &In, const WaveCall &Found, const Counter &Loop) {
    auto HasHighLanes = [](const Threads &Way) { return Way[32]; };
    auto OnlySteers = [&](const Reference &Use) {
      const auto *User = In.user<Expr>(*Use.Where);
      const auto *Operator = dyn_cast_if_present<BinaryOperator>(User);
      return !User || In.isWithin(*Use.Where, *Loop.Step) || asUsersWaveCall(C.Facts, In, *User) ||
             (Operator && Operator->isComparisonOp());
    };
    return C.Ids.of(In).isAlwaysWave() && C.seesAllIds(In) &&
           llvm::all_of(C.Present.waysTo(In, *Found.Call), HasHighLanes) &&
           llvm::all_of(C.Index.referencesTo(*namedDecl(C.Facts.strip(*Found.Lane))), OnlySteers);
  }

  Fix lengthen(const Counter &Loop) {
    const auto *Test = dyn_cast<BinaryOperator>(Loop.Condition->IgnoreParenImpCasts());
    const Expr *Limit =
        C.Facts.constantOf(*Loop.Start) == 16u || !Test ? Loop.Start : Test->getRHS();
    uint64_t Value = C.Facts.constantOf(*Limit).value_or(0);
    Fix Remedy = C.fix();
    if ((Value == 16 || Value == 32) && C.isPlainConstant(*Limit))
      Remedy.replaceConstant(*Limit, Value == 16 ? "warpSize / 2" : "warpSize");
    return Remedy;
  }

  Checker &C;
  std::map<const Body *, Steps> ByFunction;
  llvm::DenseMap<const Body *, bool> Finished;
};

} // namespace

void checkShortReduction(Checker &C) {
  if (C.WaveSize != 64)
    return;
  ReductionCheck Check(C);
  C.forEachWaveCall([&](const Body &In, const WaveCall &Found) { Check.visit(In, Found); });
}

} // namespace wavefold

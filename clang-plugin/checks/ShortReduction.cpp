// for (int d = 16; d; d /= 2)  -->  for (int d = warpSize / 2; d; d /= 2), where ids count in waves.
#include "clang-plugin/checks/SpreadOfValue.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr int64_t StepsOf32Lanes[] = {1, 2, 4, 8, 16};

/// What all the shuffles of a function do.
struct Steps {
  std::set<int64_t> Unrolled;
  /// Whether one may join the halves of the wave.
  bool KnowsHalves = false;
  /// Whether the function takes lane 31 for the last, which a longer loop would not mend.
  bool NamesLane31 = false;
};

class ReductionCheck {
public:
  explicit ReductionCheck(Checker &C) : C(C) {}

  void visit(const Body &In, const WaveCall &Found) {
    if (!Found.isShuffle() || Found.Kind == WaveCall::ReadLane ||
        !(C.AssumedGroups.of(In).OfWave || C.AssumedGroups.of(In).Of64) || !C.spansWave(Found))
      return;
    Numbers Distance = C.Numbers.numbersOf(*Found.Lane);
    bool IsLoop = llvm::equal(Distance.All, StepsOf32Lanes);
    if ((!IsLoop && !(Distance.is(16) && llvm::equal(stepsOf(In).Unrolled, StepsOf32Lanes))) ||
        isFinishedNearby(In) || !C.bringsHighLanes(In, *Found.Call) ||
        isSecondStage(C, In, *Found.Value))
      return;
    std::optional<Counter> Loop = C.Numbers.asCounter(namedDecl(C.Meanings.strip(*Found.Lane)));
    // Every lane has the result of a butterfly, which may be meant for some group of 32 values.
    if ((Found.Kind == WaveCall::Xor && !C.AssumedGroups.of(In).HasLaneId) ||
        (Loop && sizesOtherGroup(*Loop)))
      return;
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
    bool ReadsLane63 = false;
    for (const Expr *E : In.Expressions) {
      if (const auto *Test = dyn_cast<BinaryOperator>(E); Test && Test->isComparisonOp()) {
        All.NamesLane31 |= C.Meanings.constantOf(*Test->getRHS()) == 31u;
        ReadsLane63 |= C.Meanings.constantOf(*Test->getRHS()) == 63u;
      }
      std::optional<WaveCall> Found = asUsersWaveCall(C.Meanings, In, *E);
      if (!Found || !Found->isShuffle())
        continue;
      Numbers Lane = C.Numbers.numbersOf(*Found->Lane);
      if (Found->Kind == WaveCall::ReadLane) {
        All.KnowsHalves |= Lane.is(32) || Lane.From != Numbers::Uniform;
        All.NamesLane31 |= Lane.is(31);
        ReadsLane63 |= Lane.is(63);
        continue;
      }
      All.KnowsHalves |= Lane.is(32);
      if (Lane.All.size() == 1)
        All.Unrolled.insert(Lane.All.front());
    }
    All.KnowsHalves |= All.NamesLane31 && ReadsLane63;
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
      return !User || In.isWithin(*Use.Where, *Loop.Step) ||
             asUsersWaveCall(C.Meanings, In, *User) || (Operator && Operator->isComparisonOp());
    };
    auto NamesLane31 = [&](const Reference &Call) { return stepsOf(*Call.In).NamesLane31; };
    return !stepsOf(In).NamesLane31 &&
           llvm::none_of(C.Index.referencesTo(*In.Function).take_front(MaxSteps), NamesLane31) &&
           C.AssumedGroups.of(In).isAlwaysWave() && C.seesAllIds(In) &&
           llvm::all_of(C.PresentThreads.waysTo(In, *Found.Call), HasHighLanes) &&
           llvm::all_of(C.Index.referencesTo(*namedDecl(C.Meanings.strip(*Found.Lane))),
                        OnlySteers);
  }

  /// The start of a loop that counts down, or the bound of one that counts up.
  const Expr &limitOf(const Counter &Loop) const {
    const auto *Test = dyn_cast<BinaryOperator>(Loop.Condition->IgnoreParenImpCasts());
    return *(C.Meanings.constantOf(*Loop.Start) == 16u || !Test ? Loop.Start : Test->getRHS());
  }

  /// As in `BLOCK_OF_VALUES / 2`: the limit has a name, and that is no name for a wave.
  bool sizesOtherGroup(const Counter &Loop) const {
    const Expr &Limit = limitOf(Loop);
    const SourceManager &Sources = C.Context.getSourceManager();
    SourceRange Written(Sources.getFileLoc(Limit.getBeginLoc()),
                        Sources.getFileLoc(Limit.getEndLoc()));
    StringRef Text = Lexer::getSourceText(CharSourceRange::getTokenRange(Written), Sources,
                                          C.Context.getLangOpts());
    bool IsInMacroBody = Sources.getFileLoc(Loop.Loop->getBeginLoc()) == Written.getBegin();
    Text = Text.ltrim("( ");
    return !Text.empty() && !llvm::isDigit(Text.front()) && !IsInMacroBody &&
           !nameHolds(Text, {"warp", "wave", "lane", "ws"});
  }

  Fix lengthen(const Counter &Loop) {
    const Expr *Limit = &limitOf(Loop);
    uint64_t Value = C.Meanings.constantOf(*Limit).value_or(0);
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

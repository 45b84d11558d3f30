// __shfl(v, 0)  -->  __shfl(v, 0, 32), in code whose ids count in 32s.
#include "clang-plugin/checks/SpreadOfValue.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

/// Whether the source is a position in a group of 32, and so the same in both halves of a wave.
static bool readsOwnGroup(Checker &C, const Body &In, const WaveCall &Shuffle) {
  Numbers Source = C.Numbers.numbersOf(*Shuffle.Lane);
  if (!Source.isKnown())
    return (C.AssumedGroups.of(In).IsEvident || Shuffle.hasNarrowMask()) &&
           !mayKnowItsHalf(C, In, *Shuffle.Lane);
  if (Source.From != Numbers::ByThread)
    return Source.From == Numbers::Uniform ? Source.lieIn(0, 31) : Source.lieIn(-32, 62);
  bool HasRowsOf32 = llvm::all_of(C.ReachingWaves.shapesOf(In),
                                  [](const BlockShape &Shape) { return Shape.Size[0] == 32; });
  return HasRowsOf32 || Source.repeatsEvery32();
}

/// Whether the function tells the lanes at a group's edge from the others, as `lane >= d` does.
static bool testsEdges(const Checker &C, const Body &In, bool FirstLaneIsEdge,
                       bool LastLaneIsEdge) {
  auto IsId = [&](const Expr &E) { return C.Numbers.numbersOf(E).From != Numbers::Uniform; };
  return llvm::any_of(In.Expressions, [&](const Expr *E) {
    if (const auto *Test = dyn_cast<CastExpr>(E))
      return Test->getCastKind() == CK_IntegralToBoolean && FirstLaneIsEdge &&
             IsId(*Test->getSubExpr());
    const auto *Test = dyn_cast<BinaryOperator>(E);
    if (!Test || !Test->isComparisonOp() || (!IsId(*Test->getLHS()) && !IsId(*Test->getRHS())))
      return false;
    Numbers Lane = C.Numbers.numbersOf(*Test->getRHS());
    return !Test->isEqualityOp() || Lane.All.size() != 1 ||
           (Lane.is(0) ? FirstLaneIsEdge : LastLaneIsEdge);
  });
}

static bool countsWholeBallot(const Body &In, const Expr &Ballot) {
  const auto *Count = In.user<CallExpr>(Ballot);
  return Count && isCallTo(*Count, {"__popcll", "__builtin_popcountll"});
}

/// Such a vote keeps two groups in a loop together, and the one that is done idles.
static bool steersLoop(const Body &In, const Expr &Vote) {
  const Stmt *Test = &Vote;
  while (isa_and_present<ParenExpr, CastExpr, UnaryOperator, FullExpr>(In.parent(Test)) ||
         (In.parent<BinaryOperator>(Test) && In.parent<BinaryOperator>(Test)->isLogicalOp()))
    Test = In.parent(Test);
  const Stmt *Steered = In.parent(Test);
  if (isa_and_present<IfStmt>(Steered))
    while (isa_and_present<IfStmt, CompoundStmt>(Steered))
      Steered = In.parent(Steered);
  return isa_and_present<WhileStmt, DoStmt>(Steered) ||
         (Steered == In.parent(Test) && isa_and_present<ForStmt>(Steered));
}

namespace {

class WidthCheck {
public:
  explicit WidthCheck(Checker &C) : C(C) {}

  void run() {
    // A macro's body is edited only if every use of it wants the edit.
    C.forEachWaveCall([&](const Body &In, const WaveCall &Found) {
      if (!leavesGroup(In, Found) || !isSure(In))
        RightSomewhere.insert(spellingOf(*Found.Call));
    });
    C.forEachWaveCall([&](const Body &In, const WaveCall &Found) {
      if (leavesGroup(In, Found))
        report(In, Found);
    });
  }

private:
  /// What a function's shuffles do together.
  struct Shuffles {
    bool StepFurtherDown = false, CoverWave = false;
  };

  bool leavesGroup(const Body &In, const WaveCall &Found) {
    return C.AssumedGroups.of(In).Of32 && C.spansWave(Found) && crossesHalves(In, Found) &&
           C.bringsHighLanes(In, *Found.Call);
  }

  bool crossesHalves(const Body &In, const WaveCall &Found) {
    if (Found.Kind == WaveCall::ReadLane)
      return readsOwnGroup(C, In, Found) && !shufflesOf(In).CoverWave &&
             !isSecondStage(C, In, *Found.Value) && !isSameInEachGroup(C, *Found.Value);
    // A mask says which lanes vote, and narrow-mask has the ballots that are cut to 32 bits.
    if (!Found.isShuffle())
      return !Found.Mask && C.AssumedGroups.of(In).IsEvident &&
             (Found.Kind == WaveCall::Vote ? !steersLoop(In, *Found.Call)
                                           : countsWholeBallot(In, *Found.Call));
    Numbers Distance = C.Numbers.numbersOf(*Found.Lane);
    if (Distance.has(32))
      return Distance.has(16) && followsWaveSize(*Found.Lane) && C.AssumedGroups.of(In).IsEvident;
    if (!Distance.lieIn(1, 31) || Found.Kind == WaveCall::Xor)
      return false;
    // The steps of a reduction do cross, but not on their way to a group's first lane.
    if (Found.Kind == WaveCall::Down && (!Distance.is(1) || shufflesOf(In).StepFurtherDown))
      return false;
    bool IsUp = Found.Kind == WaveCall::Up;
    auto [Known, IsNew] = EdgeTests.try_emplace({&In, IsUp + 2 * Distance.is(1)});
    if (IsNew)
      Known->second = testsEdges(C, In, !IsUp || Distance.is(1), !IsUp);
    return !Known->second && C.AssumedGroups.hasOwnIds(In);
  }

  bool followsWaveSize(const Expr &Distance) const {
    std::optional<Counter> Loop = C.Numbers.asCounter(namedDecl(C.Meanings.strip(Distance)));
    auto Follows = [&](const Expr &E) {
      return C.Meanings.anyPart(E, [&](const Expr &Part) { return C.Meanings.isWaveSize(Part); });
    };
    return Loop && (Follows(*Loop->Start) || Follows(*Loop->Condition));
  }

  Shuffles shufflesOf(const Body &In) {
    auto [Known, IsNew] = ByFunction.try_emplace(&In);
    for (const Expr *E : IsNew ? ArrayRef(In.Expressions) : ArrayRef<const Expr *>()) {
      std::optional<WaveCall> Found = asUsersWaveCall(C.Meanings, In, *E);
      if (!Found || !Found->isShuffle() || Found->Kind == WaveCall::ReadLane)
        continue;
      Numbers Distance = C.Numbers.numbersOf(*Found->Lane);
      Known->second.StepFurtherDown |= Found->Kind == WaveCall::Down && !Distance.is(1);
      Known->second.CoverWave |= Distance.has(32);
    }
    return Known->second;
  }

  SourceLocation spellingOf(const CallExpr &Call) const {
    return C.Context.getSourceManager().getSpellingLoc(Call.getRParenLoc());
  }

  bool isSure(const Body &In) {
    return C.AssumedGroups.of(In).isAlways32() && C.seesAllIds(In) && !shufflesOf(In).CoverWave;
  }

  void report(const Body &In, const WaveCall &Found) {
    const CallExpr &Call = *Found.Call;
    std::string Problem =
        ("'" + calleeName(Call) +
         "' spans all 64 lanes of a wave64, but the code around it counts threads in 32s; ")
            .str();
    if (!Found.isShuffle())
      return C.report(Call.getExprLoc(),
                      Problem + "take the group's half of a __ballot, or count in warpSize");
    if (Found.Kind != WaveCall::ReadLane && C.Numbers.numbersOf(*Found.Lane).has(32))
      return C.report(Call.getExprLoc(),
                      Problem + "keep its distance below 32, or count in warpSize");

    Fix Remedy = C.fix();
    auto IsWritten = [](const Expr *Argument) { return !isa<CXXDefaultArgExpr>(Argument); };
    auto FirstDefault = llvm::find_if_not(Call.arguments(), IsWritten);
    if (isSure(In) && llvm::is_contained(Call.arguments(), Found.Width)) {
      if (IsWritten(Found.Width))
        Remedy.replacePart(Call, Found.Width->getSourceRange(), "32");
      else if (*FirstDefault == Found.Width)
        Remedy.replacePart(Call, Call.getRParenLoc(), ", 32)");
    }
    if (Remedy.editsMacro() && (RightSomewhere.contains(spellingOf(Call)) ||
                                !C.Context.getSourceManager().isInMainFile(spellingOf(Call))))
      Remedy.abandon();
    C.reportAtCall(Call, Problem + "give it a width of 32", Remedy);
  }

  Checker &C;
  llvm::DenseSet<SourceLocation> RightSomewhere;
  llvm::DenseMap<std::pair<const Body *, unsigned>, bool> EdgeTests;
  llvm::DenseMap<const Body *, Shuffles> ByFunction;
};

} // namespace

void checkShuffleWidth(Checker &C) {
  if (C.WaveSize == 64)
    WidthCheck(C).run();
}

} // namespace wavefold

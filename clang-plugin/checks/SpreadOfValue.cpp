#include "clang-plugin/checks/SpreadOfValue.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxDefinitionDepth = 4;

/// As in `lane < blockDim.x / warpSize`.
static bool picksFewLanes(const Checker &C, const Expr &Condition) {
  const auto *Test = dyn_cast<BinaryOperator>(
      C.Meanings.resolve(*Condition.IgnoreParenImpCasts()).IgnoreParenImpCasts());
  if (!Test || !Test->isRelationalOp() ||
      C.Numbers.numbersOf(*Test->getLHS()).From != Numbers::ByThread)
    return false;
  return C.Numbers.numbersOf(*Test->getRHS()).lieIn(1, 32) ||
         C.Meanings.anyPart(*Test->getRHS(), [&](const Expr &Part) {
           std::optional<Split> Count = C.Meanings.asSplit(Part);
           return (Count && !Count->IsRemainder && Count->Width >= 32) ||
                  nameHolds(nameOf(namedDecl(Part)),
                            {"warps", "waves", "numwarp", "nwarp", "warpnum"});
         });
}

static bool isSharedArray(const Checker &C, const Expr &E, unsigned MostElements) {
  const Expr &Name = *E.IgnoreParenImpCasts();
  const auto *Array = C.Context.getAsConstantArrayType(Name.getType());
  return Array && Array->getSize().ule(MostElements) && namedDecl(Name) &&
         namedDecl(Name)->hasAttr<CUDASharedAttr>();
}

/// The last assignment before \p Use that is no step of a reduction.
static const Expr *startingValue(const Checker &C, const Body &In, const VarDecl &Variable,
                                 const Expr &Use) {
  const SourceManager &Sources = C.Context.getSourceManager();
  const Expr *Last = nullptr;
  for (const Definition &Change : C.Index.definitionsOf(Variable).take_front(MaxSteps))
    if (Change.In == &In && Change.Value &&
        Sources.isBeforeInTranslationUnit(Change.Value->getEndLoc(), Use.getBeginLoc()) &&
        !C.Meanings.anyPart(*Change.Value, [&](const Expr &Part) {
          return isa<CallExpr>(Part) &&
                 llvm::any_of(cast<CallExpr>(Part).arguments(), [&](const Expr *Argument) {
                   return namedDecl(*Argument->IgnoreParenImpCasts()) == &Variable;
                 });
        }))
      Last = Change.Value;
  return Last;
}

static bool isSecondStage(Checker &C, const Body &In, const Expr &Value, unsigned Depth) {
  const Expr &E = *Value.IgnoreParenCasts();
  auto PicksFew = [&](const Expr &Condition) { return picksFewLanes(C, Condition); };
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return isSecondStage(C, In, *Choice->getTrueExpr(), Depth);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
    Numbers Index = C.Numbers.numbersOf(*Element->getIdx());
    return Index.From == Numbers::ByThread && Index.has(31) &&
           (isSharedArray(C, *Element->getBase(), 32) || C.isUnderTest(In, E, PicksFew));
  }
  const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(E));
  if (!Variable || Depth > MaxDefinitionDepth)
    return false;
  if (const Expr *Start = startingValue(C, In, *Variable, E))
    return isSecondStage(C, In, *Start, Depth + 1);
  ArrayRef<Definition> Changes = C.Index.definitionsOf(*Variable).take_front(MaxSteps);
  auto IsArgument = [](const Definition &Change) { return !Change.Target && Change.In; };
  return isa<ParmVarDecl>(Variable) && llvm::any_of(Changes, IsArgument) &&
         llvm::all_of(Changes, [&](const Definition &Change) {
           return !IsArgument(Change) || isSecondStage(C, *Change.In, *Change.Value, Depth + 1);
         });
}

bool isSecondStage(Checker &C, const Body &In, const Expr &Value) {
  return isSecondStage(C, In, Value, 0);
}

bool isSameInEachGroup(const Checker &C, const Expr &Value) {
  SmallVector<const Expr *> Parts = {&Value};
  for (unsigned Step = 0; !Parts.empty(); ++Step) {
    const Expr &E = C.Meanings.resolve(*Parts.pop_back_val()->IgnoreParenImpCasts());
    const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(namedDecl(E));
    if (Numbers Known = C.Numbers.numbersOf(E);
        Known.repeatsEvery32() || Known.All.size() == 1 ||
        (Parameter && cast<Decl>(Parameter->getDeclContext())->hasAttr<CUDAGlobalAttr>() &&
         llvm::none_of(C.Index.definitionsOf(*Parameter),
                       [](const Definition &Change) { return Change.Target; })))
      continue;
    if (Step > MaxSteps || !isa<BinaryOperator, ConditionalOperator>(E))
      return false;
    for (const Stmt *Operand : E.children())
      Parts.push_back(cast<Expr>(Operand));
  }
  return true;
}

bool mayKnowItsHalf(Checker &C, const Body &In, const Expr &Value) {
  llvm::SmallSetVector<const Expr *, 8> Parts;
  Parts.insert(&Value);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const Expr &E = C.Meanings.strip(*Parts[Next]);
    std::optional<Split> Part = C.Meanings.asSplit(E);
    if (isa<ArraySubscriptExpr>(E) ||
        (Part && Part->IsRemainder && Part->Width <= 32 && !Part->FollowsWaveSize) ||
        (isa<CallExpr>(E) && C.isGroupsBallot(In, E)))
      continue;
    if (Next > MaxSteps || C.Meanings.threadAxis(E) || C.Meanings.isOwnLane(E) || isBallot(E) ||
        C.Meanings.isWaveSize(E))
      return true;
    // A shuffle's result is one of its values.
    if (std::optional<WaveCall> Shuffle = asWaveCall(E); Shuffle && Shuffle->isShuffle()) {
      Parts.insert(Shuffle->Value);
      continue;
    }
    if (const ValueDecl *Source = namedDecl(E))
      for (const Definition &Change : C.Index.definitionsOf(*Source).take_front(MaxSteps))
        if (Change.Value)
          Parts.insert(Change.Value);
    for (const Stmt *Child : E.children())
      if (const auto *Operand = dyn_cast_if_present<Expr>(Child))
        Parts.insert(Operand);
  }
  return false;
}

} // namespace wavefold

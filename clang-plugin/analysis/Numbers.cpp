#include "clang-plugin/analysis/Numbers.h"

#include "lowering/BlockShape.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr unsigned MaxTurns = 128, MaxPairs = 8 * MaxBlockThreads, MaxCalls = 16;

Numbers just(int64_t Value) { return {{Value}}; }

/// Thread x has x modulo \p Period.
Numbers counting(unsigned Period) {
  Numbers Result{{}, Numbers::ByThread};
  for (unsigned Thread = 0; Thread < MaxBlockThreads; ++Thread)
    Result.All.push_back(Thread % Period);
  return Result;
}

Numbers asSet(Numbers Some) {
  llvm::sort(Some.All);
  Some.All.erase(llvm::unique(Some.All), Some.All.end());
  Some.From = std::min(Some.From, Numbers::FromThread);
  return Some.All.size() > MaxBlockThreads ? Numbers() : Some;
}

Numbers either(Numbers A, const Numbers &B) {
  if (!A.isKnown() || !B.isKnown())
    return {};
  if (A.From == B.From && A.All == B.All)
    return A;
  A.All.append(B.All);
  A.From = std::max(A.From, B.From);
  return asSet(A);
}

Numbers mapped(Numbers Some, llvm::function_ref<int64_t(int64_t)> Change) {
  llvm::transform(Some.All, Some.All.begin(), Change);
  return Some.From == Numbers::ByThread ? Some : asSet(Some);
}

Numbers converted(const Numbers &Some, QualType Type, const ASTContext &Context) {
  if (!Type->isIntegerType() || Context.getIntWidth(Type) > 64)
    return {};
  unsigned Width = Context.getIntWidth(Type);
  bool IsSigned = Type->isSignedIntegerOrEnumerationType();
  return mapped(Some, [&](int64_t N) -> int64_t {
    if (Type->isBooleanType())
      return N != 0;
    return IsSigned ? llvm::SignExtend64(N, Width) : N & llvm::maskTrailingOnes<uint64_t>(Width);
  });
}

/// A division by 0 or a shift by 64 gives some number.
int64_t computed(BinaryOperatorKind How, int64_t Left, int64_t Right, bool IsSigned) {
  uint64_t A = Left, B = Right;
  bool Less = IsSigned ? Left < Right : A < B, Divides = Right != 0 && Right != -1;
  // clang-format off
  switch (How) {
  case BO_Add: return A + B;
  case BO_Sub: return A - B;
  case BO_Mul: return A * B;
  case BO_Div: return !Divides ? A * B : IsSigned ? Left / Right : A / B;
  case BO_Rem: return !Divides ? 0 : IsSigned ? Left % Right : A % B;
  case BO_Shl: return A << B % 64;
  case BO_Shr: return IsSigned ? Left >> B % 64 : A >> B % 64;
  case BO_And: return A & B;
  case BO_Or: return A | B;
  case BO_Xor: return A ^ B;
  case BO_LT: return Less;
  case BO_LE: return Less || A == B;
  case BO_GT: return !Less && A != B;
  case BO_GE: return !Less;
  case BO_EQ: return A == B;
  case BO_NE: return A != B;
  case BO_LAnd: return A && B;
  case BO_LOr: return A || B;
  default: return B;
  }
  // clang-format on
}

} // namespace

Numbers Evaluator::apply(const BinaryOperator &Operator, const Numbers &Left,
                         const Numbers &Right) const {
  BinaryOperatorKind How = Operator.getOpcode();
  if (Operator.isCompoundAssignmentOp())
    How = BinaryOperator::getOpForCompoundAssignment(How);
  bool IsSigned = Operator.getLHS()->getType()->isSignedIntegerOrEnumerationType();
  auto IsOneAThread = [](const Numbers &N) {
    return N.From == Numbers::ByThread || N.All.size() == 1;
  };
  Numbers Result{{}, std::max(Left.From, Right.From)};
  if (Result.From == Numbers::ByThread && IsOneAThread(Left) && IsOneAThread(Right)) {
    for (unsigned X = 0; X < MaxBlockThreads; ++X)
      Result.All.push_back(
          computed(How, Left.All[X % Left.All.size()], Right.All[X % Right.All.size()], IsSigned));
    return converted(Result, Operator.getType(), Context);
  }
  Numbers Lefts = asSet(Left), Rights = asSet(Right);
  if (Lefts.All.size() * Rights.All.size() <= MaxPairs)
    for (int64_t A : Lefts.All)
      for (int64_t B : Rights.All)
        Result.All.push_back(computed(How, A, B, IsSigned));
  return converted(asSet(Result), Operator.getType(), Context);
}

class Evaluator::Question {
public:
  explicit Question(const Evaluator &Owner) : Owner(Owner), Facts(Owner.Facts) {}

  Numbers of(const Expr &Whole) {
    const Expr &E = *Whole.IgnoreParens();
    if (++Steps > MaxSteps || !Facts.widthOf(E) || E.isValueDependent())
      return {};
    Numbers Found = ofAnyType(E);
    if (!Found.isKnown() && E.getType()->isBooleanType())
      return {{0, 1}};
    return converted(Found, E.getType(), Owner.Context);
  }

private:
  Numbers ofAnyType(const Expr &E) {
    if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
      return ofOperator(*Operator);
    if (const auto *Cast = dyn_cast<CastExpr>(&E); Cast && Facts.widthOf(*Cast->getSubExpr()))
      return of(*Cast->getSubExpr());
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
      return of(*Default->getExpr());
    if (const ValueDecl *Variable = namedDecl(E); Variable && Variable == Counted)
      return just(Count);
    if (std::optional<uint64_t> Value = Facts.constantOf(E))
      return just(*Value);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
      return ofOperator(*Unary);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
      Numbers Taken = of(*Choice->getCond());
      if (Taken.All.size() == 1)
        return of(*(Taken.is(0) ? Choice->getFalseExpr() : Choice->getTrueExpr()));
      return {};
    }
    const Expr &Value = Facts.strip(E);
    if (Facts.threadAxis(Value) == 0u)
      return counting(MaxBlockThreads);
    if (Facts.isOwnLane(Value))
      return counting(Owner.WaveSize);
    if (const Expr *Sole = &Value != &E ? &Value : Facts.soleValue(E))
      if (Numbers Found = of(*Sole); Found.isKnown())
        return Found;
    if (Numbers Found = ofVariable(E); Found.isKnown())
      return Found;
    return Facts.isNamedWaveSize(E) ? just(Owner.WaveSize) : Numbers();
  }

  Numbers ofOperator(const UnaryOperator &Unary) {
    UnaryOperatorKind How = Unary.getOpcode();
    if (How != UO_Minus && How != UO_Not && How != UO_LNot)
      return {};
    return mapped(of(*Unary.getSubExpr()), [&](uint64_t N) -> int64_t {
      return How == UO_Minus ? -N : How == UO_Not ? ~N : !N;
    });
  }

  Numbers ofOperator(const BinaryOperator &Operator) {
    if (Operator.isAssignmentOp())
      return {};
    Numbers Left = of(*Operator.getLHS()), Right = of(*Operator.getRHS());
    BinaryOperatorKind How = Operator.getOpcode();
    if (Left.isKnown() || Right.All.size() != 1 || (How != BO_Rem && How != BO_And))
      return Owner.apply(Operator, Left, Right);
    // The other terms of a global id are taken for multiples of the wave size.
    int64_t Period = Right.All.front() + (How == BO_And);
    if (Period > 64 || !llvm::isPowerOf2_64(Period) || Period < 0)
      return {};
    return Owner.numbersThreads(*Operator.getLHS()) ? counting(Period) : asSet(counting(Period));
  }

  Numbers ofVariable(const Expr &Use) {
    const ValueDecl *Variable = namedDecl(Use);
    if (std::optional<Counter> Loop = Owner.asCounter(Variable))
      return Loop->In->isWithin(Use, *Loop->Loop) ? turnsOf(*Variable, *Loop) : Numbers();
    if (!isa_and_present<ParmVarDecl>(Variable))
      return {};
    // Other files may launch a kernel with other values.
    const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
    if (!Function || Function->hasAttr<CUDAGlobalAttr>())
      return {};
    std::optional<Numbers> Passed;
    unsigned Calls = 0;
    for (const Definition &Change : Owner.Index.definitionsOf(*Variable)) {
      if (Change.Target || !Change.Value || ++Calls > MaxCalls)
        return {};
      if (!Change.Value->isInstantiationDependent())
        Passed = Passed ? either(*Passed, of(*Change.Value)) : of(*Change.Value);
    }
    return Passed.value_or(Numbers());
  }

  Numbers turnsOf(const ValueDecl &Variable, const Counter &Loop) {
    if (Counted)
      return {};
    Numbers Turns, Next = of(*Loop.Start);
    Counted = &Variable;
    unsigned Before = Steps;
    for (; Next.All.size() == 1 && Turns.All.size() < MaxTurns; Next = stepped(*Loop.Step)) {
      Count = Next.All.front();
      Steps = Before;
      Numbers Continues = of(*Loop.Condition);
      if (Continues.is(0) && (!isa<DoStmt>(Loop.Loop) || Turns.isKnown())) {
        Counted = nullptr;
        return asSet(Turns);
      }
      Turns.All.push_back(Count);
    }
    Counted = nullptr;
    return {};
  }

  Numbers stepped(const Expr &Step) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Step))
      return converted(just(Count + uint64_t(Unary->isIncrementOp() ? 1 : -1)), Step.getType(),
                       Owner.Context);
    const auto &Assignment = cast<BinaryOperator>(Step);
    return Owner.apply(Assignment, just(Count), of(*Assignment.getRHS()));
  }

  const Evaluator &Owner;
  const Values &Facts;
  unsigned Steps = 0;
  /// The counter of the loop that is being run, and its value.
  const ValueDecl *Counted = nullptr;
  int64_t Count = 0;
};

Numbers Evaluator::numbersOf(const Expr &E) const { return Question(*this).of(E); }

static const Expr *conditionOf(const Stmt *Loop) {
  if (const auto *For = dyn_cast_if_present<ForStmt>(Loop))
    return For->getCond();
  if (const auto *While = dyn_cast_if_present<WhileStmt>(Loop))
    return While->getCond();
  const auto *Do = dyn_cast_if_present<DoStmt>(Loop);
  return Do ? Do->getCond() : nullptr;
}

std::optional<Counter> Evaluator::asCounter(const ValueDecl *Variable) const {
  const auto *Local = dyn_cast_if_present<VarDecl>(Variable);
  if (!Local || !Local->isLocalVarDecl())
    return std::nullopt;
  ArrayRef<Definition> Changes = Index.definitionsOf(*Local);
  if (Changes.size() != 2 || !Changes[0].Value || Changes[0].How != BO_Assign ||
      !Changes[1].Target || !Changes[1].In)
    return std::nullopt;
  const Body &In = *Changes[1].In;
  const auto *Step = In.user<Expr>(*Changes[1].Target);
  const auto *Unary = dyn_cast_if_present<UnaryOperator>(Step);
  if (!Changes[1].Value && !(Unary && Unary->isIncrementDecrementOp()))
    return std::nullopt;
  // The change must come in every turn, and last.
  const Stmt *Last = Step, *Loop = In.parent(Step);
  for (; isa_and_present<BinaryOperator>(Loop); Loop = In.parent(Loop))
    Last = Loop;
  if (const auto *Block = dyn_cast_if_present<CompoundStmt>(Loop))
    Loop = Block->body_back() == Last ? In.parent(Block) : nullptr;
  const Expr *Condition = conditionOf(Loop);
  if (!Condition || Condition == Last)
    return std::nullopt;
  return Counter{Changes[0].Value, Step, Condition, Loop, &In};
}

/// For a parameter that its function leaves unchanged.
static const Expr *firstArgument(const CodeIndex &Index, const ValueDecl *Parameter) {
  ArrayRef<Definition> Changes = isa_and_present<ParmVarDecl>(Parameter)
                                     ? Index.definitionsOf(*Parameter).take_front(MaxCalls)
                                     : ArrayRef<Definition>();
  return Changes.empty() ||
                 llvm::any_of(Changes, [](const Definition &Change) { return Change.Target; })
             ? nullptr
             : Changes.front().Value;
}

bool Evaluator::numbersThreads(const Expr &E) const {
  unsigned Found = 0;
  SmallVector<const Expr *> Terms = {&E};
  for (unsigned Step = 0; Step < MaxSteps && !Terms.empty(); ++Step) {
    const Expr &Term = Facts.resolve(*Terms.pop_back_val());
    const auto *Sum = dyn_cast<BinaryOperator>(&Term);
    if (Sum && Sum->getOpcode() == BO_Add)
      Terms.append({Sum->getLHS(), Sum->getRHS()});
    else if (Facts.threadAxis(Term) == 0u || Facts.isOwnLane(Term))
      ++Found;
    else if (const Expr *Argument = firstArgument(Index, namedDecl(Term)))
      Terms.push_back(Argument);
    else if (Facts.readsAxis(Term, 0) || Facts.constantOf(Term).value_or(0) % 64 != 0)
      return false;
  }
  return Found == 1;
}

} // namespace wavefold

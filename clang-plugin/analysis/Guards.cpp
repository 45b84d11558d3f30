#include "clang-plugin/analysis/Guards.h"

#include "clang-plugin/analysis/Names.h"

using namespace clang;

namespace wavefold {

static bool leaves(const Stmt *S) {
  if (const auto *Block = dyn_cast_if_present<CompoundStmt>(S))
    return !Block->body_empty() && leaves(Block->body_back());
  if (const auto *Label = dyn_cast_if_present<SwitchCase>(S))
    return leaves(Label->getSubStmt());
  if (const auto *E = dyn_cast_if_present<Expr>(S)) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    return Call && Call->getDirectCallee() &&
           (Call->getDirectCallee()->isNoReturn() || isCallTo(*Call, {"__assert_fail", "abort"}));
  }
  return isa_and_present<ReturnStmt, BreakStmt, ContinueStmt>(S);
}

const Guard *Guards::add(const Guard *Outer, const Expr *Condition, bool Outcome,
                         const Expr *Case) {
  return Condition ? &All.emplace_back(Guard{Condition, Outcome, Case, Outer}) : Outer;
}

const Guard *Guards::ofBranch(const Stmt *Parent, const Stmt *Child, const Guard *Outer) {
  if (!Parent || !Child)
    return Outer;
  if (const auto *If = dyn_cast<IfStmt>(Parent);
      If && (Child == If->getThen() || Child == If->getElse()))
    return add(Outer, If->getCond(), Child == If->getThen());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
      Choice && Child != Choice->getCond())
    return add(Outer, Choice->getCond(), Child == Choice->getTrueExpr());
  if (const auto *Operator = dyn_cast<BinaryOperator>(Parent);
      Operator && Operator->isLogicalOp() && Child == Operator->getRHS())
    return add(Outer, Operator->getLHS(), Operator->getOpcode() == BO_LAnd);
  return Outer;
}

/// An early return, an assertion or an assumption.
const Guard *Guards::after(const Stmt &S, const Guard *Outer) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return leaves(If->getThen()) || leaves(If->getElse())
               ? add(Outer, If->getCond(), !leaves(If->getThen()))
               : Outer;
  if (const auto *Macro = dyn_cast<DoStmt>(&S)) {
    const auto *Block = dyn_cast<CompoundStmt>(Macro->getBody());
    return Block && Block->size() == 1 ? after(*Block->body_front(), Outer) : Outer;
  }
  const Expr *E = isa<Expr>(S) ? cast<Expr>(S).IgnoreParenCasts() : nullptr;
  if (const auto *Choice = dyn_cast_if_present<ConditionalOperator>(E))
    return leaves(Choice->getFalseExpr()) ? add(Outer, Choice->getCond(), true) : Outer;
  return E && isCallTo(*E, {"__builtin_assume"}) ? add(Outer, cast<CallExpr>(E)->getArg(0), true)
                                                 : Outer;
}

void Guards::addStatements(const Body &In, const CompoundStmt &Block, const Guard *Outer) {
  const auto *Switch = In.parent<SwitchStmt>(&Block);
  const Guard *Current = Outer;
  const Stmt *Previous = nullptr;
  for (const Stmt *S : Block.body()) {
    if (isa<SwitchCase, LabelStmt>(S))
      Current = Outer;
    if (const auto *Label = dyn_cast<CaseStmt>(S); Switch && Label && !Label->getRHS() &&
                                                   !isa<SwitchCase>(Label->getSubStmt()) &&
                                                   (!Previous || leaves(Previous)))
      Current = add(Outer, Switch->getCond(), true, Label->getLHS());
    ByNode[{&In, S}] = Current;
    Current = after(*S, Current);
    Previous = S;
  }
}

const Guard *Guards::around(const Body &In, const Expr &E) {
  SmallVector<Body::Node> Path;
  Body::Node Known = &E;
  for (; Known && !ByNode.contains({&In, Known}); Known = In.Parents.lookup(Known))
    Path.push_back(Known);
  const Guard *Current = ByNode.lookup({&In, Known});
  for (Body::Node Child : llvm::reverse(Path)) {
    if (const auto *Block = In.parent<CompoundStmt>(Child))
      addStatements(In, *Block, Current);
    else
      ByNode[{&In, Child}] = ofBranch(In.parent(Child), dyn_cast<const Stmt *>(Child), Current);
    Current = ByNode.lookup({&In, Child});
  }
  return Current;
}

} // namespace wavefold

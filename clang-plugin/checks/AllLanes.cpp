// __ballot(p) == 0xffffffff  -->  __ballot(p) == wavefold::lane_mask::full().bits()
#include "clang-plugin/checks/Checker.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavefold {

/// `mask & 0xffffffff` takes the low half on purpose, but `mask & FULL_MASK` does not.
static bool isNamedFull(const Checker &C, const Expr &Constant) {
  if (!C.Meanings.constantOf(Constant))
    return false;
  const Expr &Value = C.Meanings.strip(Constant);
  const SourceManager &Sources = C.Context.getSourceManager();
  return nameHolds(Lexer::getSourceText(Sources.getExpansionRange(Value.getSourceRange()), Sources,
                                        C.Context.getLangOpts()),
                   {"full", "alllanes", "allthreads"});
}

static const Expr &otherOperand(const BinaryOperator &Operator, const Expr &Operand) {
  return *(Operator.getLHS() == &Operand ? Operator.getRHS() : Operator.getLHS());
}

/// As in (1ull << warpSize / 2) - 1.
static bool dividesWave(const Values &Facts, const Expr &Constant) {
  return Facts.anyPart(Constant, [&](const Expr &Part) {
    std::optional<Split> Half = Facts.asSplit(Part);
    return Half && Facts.isWaveSize(*Half->Index);
  });
}

/// Whether the constant meets a variable or parameter that holds other numbers too.
static bool meetsOtherValues(const Checker &C, const Body &In, const Expr &Constant) {
  const auto *Operator = In.parent<BinaryOperator>(&Constant);
  const ValueDecl *Other =
      Operator ? namedDecl(C.Meanings.resolve(otherOperand(*Operator, Constant))) : nullptr;
  return Other && llvm::any_of(C.Index.definitionsOf(*Other), [&](const Definition &Change) {
           return !Change.Value || (Change.How == BO_Assign && !C.Meanings.isMask(*Change.Value) &&
                                    C.Meanings.constantOf(*Change.Value) != 0u);
         });
}

static bool standsForWave(Checker &C, const Body &In, const Expr &Constant) {
  const auto *Overloaded = In.parent<CXXOperatorCallExpr>(&Constant);
  if (Overloaded && Overloaded->isComparisonOp())
    return Constant.getType()->isUnsignedIntegerType() &&
           llvm::any_of(Overloaded->arguments(), [](const Expr *Side) { return isBallot(*Side); });
  if (const auto *Call = In.parent<CallExpr>(&Constant)) {
    std::optional<WaveCall> Sync = asWaveCall(*Call);
    return Sync && Sync->Mask == &Constant && Sync->usesMask() && !Sync->hasNarrowMask();
  }
  const auto *Operator = In.parent<BinaryOperator>(&Constant);
  if (const auto *Variable = In.owner<VarDecl>(&Constant))
    return C.Meanings.widthOf(Constant) == 64 &&
           llvm::any_of(C.Index.definitionsOf(*Variable), [&](const Definition &Change) {
             return Change.How == BO_AndAssign && C.Meanings.isMask(*Change.Value);
           });
  if (!Operator)
    return false;
  const Expr &Other = otherOperand(*Operator, Constant);
  return (Operator->isEqualityOp() || Operator->getOpcode() == BO_Xor ||
          (Operator->getOpcode() == BO_And && isNamedFull(C, Constant))) &&
         C.Meanings.isMask(Other) && !C.ReachingWaves.onlyLowLanesVote(Other) &&
         !C.isGroupsBallot(In, Other) &&
         (Operator->isEqualityOp() || !C.HighHalfReads.areRead(In, Other));
}

void checkAllLanes(Checker &C) {
  if (C.WaveSize != 64)
    return;
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    if (C.Meanings.widthOf(E) < 32 || In.wrapped(E) != &E || !standsForWave(C, In, E) ||
        C.Meanings.constantOf(E) != UINT32_MAX || dividesWave(C.Meanings, E) ||
        !C.ReachingWaves.highLanesRun(In, E))
      return;
    // In a wave that the block does not fill, the wider constant would be wrong as well.
    Fix Remedy = C.fix();
    if ((C.Meanings.widthOf(E) == 64 || In.parent<CXXOperatorCallExpr>(&E)) &&
        C.isPlainConstant(E) && !meetsOtherValues(C, In, E) &&
        !C.ReachingWaves.worksInHalfWaves(In) && C.ReachingWaves.runsInFullWaves(In))
      Remedy.replaceConstant(E, "wavefold::lane_mask::full().bits()");
    // The constant may be a library's macro, as UINT_MAX is.
    SourceLocation Where = E.getExprLoc();
    if (const auto *User = In.parent<Expr>(&E);
        User && C.Context.getSourceManager().isInSystemMacro(Where))
      Where = User->getExprLoc();
    C.report(Where,
             "0xffffffff holds only half the lanes of a wave64; use wavefold::lane_mask::full() or "
             "wavefold::active_mask()",
             Remedy);
  });
}

} // namespace wavefold

// unsigned votes = __ballot(p);  -->  unsigned long long votes = __ballot(p);
#include "clang-plugin/checks/Widening.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

/// The 64-bit operand that \p E cuts short, if it does.
static const Expr *narrowedOperand(const Values &Facts, const Expr &E) {
  unsigned Width = Facts.widthOf(E);
  if (Width < 8 || Width > 32)
    return nullptr;
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&E))
    return Facts.widthOf(*Update->getRHS()) == 64 && !Update->isShiftAssignOp() ? Update->getRHS()
                                                                                : nullptr;
  if (const auto *Conversion = dyn_cast<CXXMemberCallExpr>(&E))
    return isa_and_present<CXXConversionDecl>(Conversion->getMethodDecl())
               ? Conversion->getImplicitObjectArgument()
               : nullptr;
  const auto *Cast = dyn_cast<CastExpr>(&E);
  return Cast && Facts.widthOf(*Cast->getSubExpr()) == 64 ? Cast->getSubExpr() : nullptr;
}

/// \p E with the casts around it, written or not.
static const Expr &withCasts(const Body &In, const Expr &E) {
  const Expr *Outer = In.wrapped(E);
  while (const auto *Cast = In.parent<ExplicitCastExpr>(Outer))
    Outer = In.wrapped(*Cast);
  return *Outer;
}

/// Whether the code says that it wants the low lanes alone.
static bool isDeliberate(Checker &C, const Body &In, const Expr &Narrow, const Expr &Mask) {
  const Expr &Outer = withCasts(In, Narrow);
  if (const auto *And = In.parent<BinaryOperator>(&Outer); And && And->getOpcode() == BO_And)
    if (C.Meanings.constantOf(*And->getLHS()) || C.Meanings.constantOf(*And->getRHS()))
      return true;
  // low_half(mask) and exec_lo() have a twin for the other half.
  if (soleReturn(In.Function) == &Outer &&
      (isa_and_present<ParmVarDecl>(namedDecl(C.Meanings.strip(Mask))) ||
       nameOf(In.Function).ends_with_insensitive("lo") ||
       nameOf(In.Function).ends_with_insensitive("low")))
    return true;
  return C.ReachingWaves.onlyLowLanesVote(Mask) || C.isGroupsBallot(In, Mask) ||
         C.HighHalfReads.areRead(In, Mask) || !C.ReachingWaves.highLanesRun(In, Narrow);
}

static void reportNarrowing(Checker &C, const Body &In, const Expr &Narrow) {
  const Expr &Outer = withCasts(In, Narrow);
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&Narrow);
  const auto *Written =
      Cast && Cast->isPartOfExplicitCast() ? In.user<ExplicitCastExpr>(*Cast) : nullptr;
  SourceLocation Where = (Written ? Written : &Narrow)->getExprLoc();
  // The ballot may come from a library's macro while the narrow variable is the user's.
  const SourceManager &Sources = C.Context.getSourceManager();
  const auto *Variable = In.owner<VarDecl>(&Outer);
  const Stmt *User = In.parent(&Outer);
  if (!Written && Sources.isInSystemMacro(Where) && (Variable || User))
    Where = Variable ? Variable->getLocation() : User->getBeginLoc();

  std::string Bits = std::to_string(C.Meanings.widthOf(Narrow));
  std::string Problem = "this lane mask is cut to " + Bits + " bits";
  StringRef Advice = "keep it in 64 bits or in a wavefold::lane_mask";
  const auto *Call = dyn_cast_if_present<CallExpr>(User);
  if (Call && !calleeName(*Call).empty())
    Problem = ("'" + calleeName(*Call) + "' takes " + Bits + " bits of this lane mask").str();
  if (Call && isCallTo(*Call, {"__popc", "__ffs", "__clz", "__brev"}))
    Advice = "use its 'll' form";
  const auto *Update = dyn_cast<CompoundAssignOperator>(&Narrow);
  C.report(Where, Problem + ", which loses lanes on wave64; " + Advice,
           widen(C, In, Update ? *Update->getRHS() : Narrow));
}

void checkNarrowMask(Checker &C) {
  if (C.WaveSize != 64)
    return;
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    if (const Expr *Mask = narrowedOperand(C.Meanings, E)) {
      if (C.Meanings.isMask(*Mask) && !isDeliberate(C, In, E, *Mask))
        reportNarrowing(C, In, E);
    } else if (isCallTo(E, {"__builtin_amdgcn_read_exec_lo"})) {
      if (!isDeliberate(C, In, E, E))
        C.report(E.getExprLoc(),
                 "read_exec_lo alone misses lanes 32 to 63 on wave64; use wavefold::active_mask()",
                 widen(C, In, E));
    } else if (isMbcntLow(E) && C.Meanings.constantOf(*cast<CallExpr>(E).getArg(0)) == UINT32_MAX &&
               !isDeliberate(C, In, E, E)) {
      C.report(E.getExprLoc(),
               "mbcnt_lo alone stops counting at lane 32 on wave64; use wavefold::lane_id()");
    }
  });
}

} // namespace wavefold

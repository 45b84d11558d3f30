#include "clang-plugin/analysis/HighHalves.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

/// X in `X >> 32`, in `X.high()`, or in a call to a function that returns just such a shift.
const Expr *HighHalves::highHalfOperand(const Expr &E) const {
  auto ShiftedDown = [&](const Expr &Value) -> const Expr * {
    const auto *Shift = dyn_cast<BinaryOperator>(&Value);
    return Shift && llvm::is_contained({BO_Shr, BO_ShrAssign}, Shift->getOpcode()) &&
                   Facts.constantOf(*Shift->getRHS()) == 32u
               ? Shift->getLHS()
               : nullptr;
  };
  if (isHeaderCall(E, {"high"}))
    return cast<CXXMemberCallExpr>(E).getImplicitObjectArgument();
  const auto *Call = dyn_cast<CallExpr>(&E);
  const Expr *Returned = Call ? soleReturn(Call->getDirectCallee()) : nullptr;
  if (Returned && Call->getNumArgs() == 1 && ShiftedDown(Facts.strip(*Returned)))
    return Call->getArg(0);
  return ShiftedDown(E);
}

const HighHalves::Reads &HighHalves::readsOf(const Body &In) {
  auto [Known, IsNew] = ByFunction.try_emplace(&In);
  Reads &Found = Known->second;
  if (!IsNew)
    return Found;
  for (const Expr *E : In.Expressions) {
    Found.ByMbcnt |= isMbcntHigh(*E);
    Found.OfSomeMask |= isCallTo(Facts.resolve(*E), {"__builtin_amdgcn_read_exec_hi"});
    if (const Expr *Whole = highHalfOperand(*E)) {
      const ValueDecl *Variable = namedDecl(Facts.strip(*Whole));
      bool IsMask = Facts.isMask(*Whole);
      Found.OfSomeMask |= IsMask;
      if (Variable || IsMask)
        Found.Variables.insert(Variable);
    }
  }
  return Found;
}

bool HighHalves::areRead(const Body &In, const Expr &Mask) {
  const Reads &Found = readsOf(In);
  const ValueDecl *Variable = namedDecl(Facts.strip(Mask));
  if (!Variable)
    return isMbcntLow(Mask) ? Found.ByMbcnt : Found.OfSomeMask;
  // A class may hand out the two halves of a field from two methods.
  return Found.Variables.contains(nullptr) || Found.Variables.contains(Variable) ||
         (isa<FieldDecl>(Variable) &&
          llvm::any_of(Index.referencesTo(*Variable), [&](const Reference &Use) {
            const auto *User = Use.In->user<Expr>(*Use.Where);
            return User && highHalfOperand(*User);
          }));
}

} // namespace wavefold

// __AMDGCN_WAVEFRONT_SIZE, and warpSize where a constant is required  -->  WAVEFOLD_WAVE_SIZE
#include "clang-plugin/checks/Checker.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxVariableDepth = 4;

static bool mustBeConstant(const Checker &C, const Body &In, const Expr &E, unsigned Depth) {
  const Expr *Outer = &E;
  for (const Stmt *Parent; (Parent = In.parent(Outer)); Outer = cast<Expr>(Parent)) {
    if (isa<CompoundStmt>(Parent))
      return false;
    // What is under a node but is no operand of it is in a type or a template argument.
    if (isa<ConstantExpr>(Outer) || !llvm::is_contained(Parent->children(), Outer))
      return !isa<PseudoObjectExpr, InitListExpr>(Parent);
    if (const auto *If = dyn_cast<IfStmt>(Parent))
      return If->isConstexpr() && If->getCond() == Outer;
    if (isa<ReturnStmt>(Parent))
      return In.Function && In.Function->isConstexpr();
    if (!isa<Expr>(Parent))
      return false;
  }

  const Decl *Owner = In.owner(Outer);
  if (const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(Owner))
    return Parameter->getInit() != Outer;
  if (const auto *Field = dyn_cast_if_present<FieldDecl>(Owner))
    return Field->getInClassInitializer() != Outer;
  const auto *Variable = dyn_cast_if_present<VarDecl>(Owner);
  if (!Variable)
    return !isa_and_present<CXXConstructorDecl>(Owner);
  if (Variable->getInit() != Outer || Variable->isConstexpr() || Variable->hasGlobalStorage())
    return true;
  return Variable->getType().isConstQualified() && Depth < MaxVariableDepth &&
         llvm::any_of(
             C.Index.referencesTo(*Variable),
             [&](const Reference &Use) {
               return mustBeConstant(C, *Use.In, *Use.Where, Depth + 1);
             });
}

static bool isHostCode(const Body &In, const Expr &E) {
  for (Body::Node Part = &E; Part; Part = In.Parents.lookup(Part))
    if (In.parent<LambdaExpr>(Part))
      return false;
  return In.Function && !In.Function->hasAttr<CUDADeviceAttr>() &&
         !In.Function->hasAttr<CUDAGlobalAttr>();
}

void checkLegacyWaveSize(Checker &C) {
  constexpr StringRef Replacement = "WAVEFOLD_WAVE_SIZE";
  for (auto [Where, IsWaveSize] : C.Macros.waveSizeUses())
    C.report(Where, "Clang 22 does not define __AMDGCN_WAVEFRONT_SIZE; use " + Replacement,
             IsWaveSize ? C.fix().replace(Where, Replacement) : C.fix());

  C.forEachWritten([&](const Body &In, const Expr &E) {
    const auto *Variable = isa<DeclRefExpr>(E) ? dyn_cast<VarDecl>(namedDecl(E)) : nullptr;
    if (nameOf(Variable) != "warpSize" || !C.Meanings.isWaveSize(E))
      return;
    // In a macro that host code uses too, this keeps the edit away.
    if (isHostCode(In, E))
      return C.report(E.getExprLoc(), "warpSize is for device code alone since ROCm 7; host code "
                                      "must read hipDeviceProp_t::warpSize");
    if (!mustBeConstant(C, In, E, 0))
      return;
    Fix Remedy = C.fix();
    if (C.Meanings.constantOf(E) != C.WaveSize)
      Remedy.abandon();
    else if (E.getBeginLoc() == E.getEndLoc())
      Remedy.replaceToken(E.getBeginLoc(), Replacement);
    else
      Remedy.replace(E.getSourceRange(), Replacement);
    C.report(E.getExprLoc(),
             "warpSize is not a constant expression since ROCm 7; use " + Replacement, Remedy);
  });
}

} // namespace wavefold

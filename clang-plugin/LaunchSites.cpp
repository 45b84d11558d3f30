#include "clang-plugin/LaunchSites.h"

#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace wavefold {
namespace {

/// Collects launches, other uses of kernels, and the local variables that may change.
class UseCollector : public RecursiveASTVisitor<UseCollector> {
public:
  UseCollector(const SourceManager &Sources, bool InSystemHeadersToo, LaunchSites &Result)
      : Sources(Sources), InSystemHeadersToo(InSystemHeadersToo), Result(Result) {}

  llvm::SetVector<const CUDAKernelCallExpr *> Calls;
  llvm::DenseSet<const VarDecl *> Modified;

  static bool shouldVisitTemplateInstantiations() { return true; }
  // The instantiations of a generic lambda hang on its implicit class.
  static bool shouldVisitImplicitCode() { return true; }

  bool TraverseDecl(Decl *D) {
    if (!D || (!InSystemHeadersToo && !isa<TranslationUnitDecl>(D) &&
               Sources.isInSystemHeader(D->getLocation())))
      return true;
    auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && Function->hasAttr<AnnotateAttr>())
      Result.Annotated.push_back(Function);
    return (Function && Function->isTemplated()) || RecursiveASTVisitor::TraverseDecl(D);
  }

  // A parent is visited before its operands, so each of these marks comes in time.
  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *Call) {
    if (isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts()) && Call->getDirectCallee()) {
      Harmless.insert(Call->getCallee()->IgnoreParenImpCasts());
      Calls.insert(Call);
    }
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue)
      markRead(Cast->getSubExpr());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Construction) {
    const CXXConstructorDecl *Constructor = Construction->getConstructor();
    if (Constructor->isCopyOrMoveConstructor() && Constructor->isTrivial())
      markRead(Construction->getArg(0)->IgnoreImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Reference) {
    if (Harmless.contains(Reference))
      return true;
    const ValueDecl *Used = Reference->getDecl();
    if (const auto *Variable = dyn_cast<VarDecl>(Used))
      Modified.insert(Variable);
    else if (Used->hasAttr<CUDAGlobalAttr>())
      Result.Kernels[cast<FunctionDecl>(Used)->getCanonicalDecl()].Escape =
          Reference->getLocation();
    return true;
  }

private:
  void markRead(const Expr *Object) {
    Object = Object->IgnoreParens();
    if (const auto *Member = dyn_cast<MemberExpr>(Object))
      Object = Member->getBase()->IgnoreParens();
    if (isa<DeclRefExpr>(Object))
      Harmless.insert(Object);
  }

  const SourceManager &Sources;
  bool InSystemHeadersToo;
  LaunchSites &Result;
  llvm::DenseSet<const Expr *> Harmless;
};

/// Evaluates a launch's dim3 as far as it is constant, through local variables that never change.
class ShapeEvaluator {
public:
  ShapeEvaluator(ASTContext &Context, const TargetSpecificText &Specific,
                 const llvm::DenseSet<const VarDecl *> &Modified)
      : Context(Context), Specific(Specific), Modified(Modified) {}

  BlockShape evaluate(const Expr &Block) {
    BlockShape Shape;
    Shape.MayBePartial = false;
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      Budget = MaxSteps;
      Shape.Size[Dimension] = component(Block, Dimension);
    }
    return Shape;
  }

private:
  static constexpr unsigned Unknown = BlockShape::Unknown, MaxSteps = 256;

  unsigned component(const Expr &Dim3, unsigned Dimension) {
    const Expr *E = Dim3.IgnoreParenCasts();
    if (const Expr *Initial = unchangedValue(*E))
      return component(*Initial, Dimension);
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
      if (Construction->getConstructor()->isCopyOrMoveConstructor())
        return component(*Construction->getArg(0), Dimension);
      return Construction->getNumArgs() == 3 ? number(*Construction->getArg(Dimension)) : Unknown;
    }
    Expr::EvalResult Value;
    if (!E->getType()->isRecordType() || !E->EvaluateAsRValue(Value, Context) ||
        !Value.Val.isStruct() || Value.Val.getStructNumFields() != 3 ||
        !Value.Val.getStructField(Dimension).isInt() || Specific.affects(*E))
      return Unknown;
    return asSize(Value.Val.getStructField(Dimension).getInt().getLimitedValue(), Context.IntTy);
  }

  unsigned number(const Expr &Number) {
    if (Expr::EvalResult Value; Number.EvaluateAsInt(Value, Context))
      return Specific.affects(Number)
                 ? Unknown
                 : asSize(Value.Val.getInt().getLimitedValue(), Number.getType());
    const Expr *E = Number.IgnoreParens();
    if (!E->getType()->isIntegerType())
      return Unknown;
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return asSize(number(*Cast->getSubExpr()), E->getType());
    if (const Expr *Initial = unchangedValue(*E))
      return number(*Initial);
    const auto *Operation = dyn_cast<BinaryOperator>(E);
    return Operation ? asSize(apply(*Operation), E->getType()) : Unknown;
  }

  uint64_t apply(const BinaryOperator &Operation) {
    uint64_t Left = number(*Operation.getLHS());
    uint64_t Right = Left ? number(*Operation.getRHS()) : Unknown;
    if (!Right)
      return Unknown;
    switch (Operation.getOpcode()) {
    case BO_Add:
      return Left + Right;
    case BO_Sub:
      return Left - Right;
    case BO_Mul:
      return Left * Right;
    case BO_Div:
      return Left / Right;
    default:
      return Unknown;
    }
  }

  unsigned asSize(uint64_t Value, QualType Type) const {
    return Value <= MaxBlockThreads && Context.getIntWidth(Type) >= 16 ? Value : Unknown;
  }

  /// The initialiser of the variable that \p E names, if the variable still has that value.
  const Expr *unchangedValue(const Expr &E) {
    const auto *Reference = dyn_cast<DeclRefExpr>(&E);
    const auto *Variable = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
    if (!Variable || isa<ParmVarDecl>(Variable) || Budget == 0)
      return nullptr;
    --Budget;
    QualType Type = Variable->getType();
    bool NeverChanges =
        Type.isConstQualified() || (Variable->isLocalVarDecl() && !Modified.contains(Variable) &&
                                    !Specific.hides(Variable->getName()));
    return NeverChanges && !Type->isReferenceType() && !Type.isVolatileQualified() &&
                   !Specific.covers(Variable->getLocation())
               ? Variable->getAnyInitializer()
               : nullptr;
  }

  ASTContext &Context;
  const TargetSpecificText &Specific;
  const llvm::DenseSet<const VarDecl *> &Modified;
  unsigned Budget = 0;
};

} // namespace

LaunchSites LaunchSites::find(ASTContext &Context, const TargetSpecificText &Specific,
                              bool InSystemHeadersToo) {
  LaunchSites Result;
  UseCollector Collector(Context.getSourceManager(), InSystemHeadersToo, Result);
  Collector.TraverseAST(Context);
  ShapeEvaluator Evaluator(Context, Specific, Collector.Modified);
  for (const CUDAKernelCallExpr *Call : Collector.Calls)
    if (const CallExpr *Config = Call->getConfig();
        Config && Config->getNumArgs() > 1 && !Call->isInstantiationDependent())
      Result.Kernels[Call->getDirectCallee()->getCanonicalDecl()].Launches.push_back(
          {Call->getBeginLoc(), Evaluator.evaluate(*Config->getArg(1))});
  return Result;
}

} // namespace wavefold

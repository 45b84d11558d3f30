#include "clang-plugin/shapes/ShapeEvaluator.h"

#include "clang-plugin/source/TargetSpecificValue.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {
namespace {

class ShapeEvaluator {
public:
  ShapeEvaluator(ASTContext &Context, const LaunchSites &Sites,
                 llvm::function_ref<bool(const Expr &)> Doubts, QualType Dim3Type)
      : Context(Context), Sites(Sites), Doubts(Doubts), Dim3Type(Dim3Type) {}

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
    // A derived class's constructor may mean anything by its arguments.
    if (!Context.hasSameUnqualifiedType(E->getType(), Dim3Type))
      return Unknown;
    if (const Expr *Initial = unchangedValue(*E))
      return component(*Initial, Dimension);
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
      if (Construction->getConstructor()->isCopyOrMoveConstructor())
        return component(*Construction->getArg(0), Dimension);
      return Construction->getNumArgs() == 3 ? number(*Construction->getArg(Dimension)) : Unknown;
    }
    Expr::EvalResult Value;
    if (!E->EvaluateAsRValue(Value, Context) || !Value.Val.isStruct() ||
        Value.Val.getStructNumFields() != 3 || !Value.Val.getStructField(Dimension).isInt() ||
        Doubts(*E))
      return Unknown;
    return asSize(Value.Val.getStructField(Dimension).getInt().getLimitedValue(), Context.IntTy);
  }

  unsigned number(const Expr &Number) {
    if (Expr::EvalResult Value; Number.EvaluateAsInt(Value, Context) && !Doubts(Number))
      return asSize(Value.Val.getInt().getLimitedValue(), Number.getType());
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
    bool IsLocal = Variable->isLocalVarDecl() && !Variable->hasExternalStorage();
    bool NeverChanges = Type.isConstQualified() || (IsLocal && !Sites.Modified.contains(Variable));
    return NeverChanges && !Type->isReferenceType() && !Type.isVolatileQualified()
               ? Variable->getAnyInitializer()
               : nullptr;
  }

  ASTContext &Context;
  const LaunchSites &Sites;
  llvm::function_ref<bool(const Expr &)> Doubts;
  QualType Dim3Type;
  unsigned Budget = 0;
};

} // namespace

BlockShape evaluateShape(const Launch &L, const LaunchSites &Sites, ASTContext &Context,
                         llvm::function_ref<bool(const Expr &)> Doubts) {
  return ShapeEvaluator(Context, Sites, Doubts, L.Block->getType()).evaluate(*L.Block);
}

BlockShape likelyShape(const Launch &L, const LaunchSites &Sites, ASTContext &Context,
                       const TargetSpecificText &Specific) {
  return evaluateShape(L, Sites, Context,
                       [&](const Expr &Constant) { return dependsOnTarget(&Constant, Specific); });
}

} // namespace wavefold

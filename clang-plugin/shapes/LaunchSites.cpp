#include "clang-plugin/shapes/LaunchSites.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {
namespace {

/// Adds \p Argument if it is a dim3, or else the dim3s that it was constructed from.
void addSizes(const Expr &Argument, SmallVectorImpl<const Expr *> &Sizes, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const CXXRecordDecl *Type = Argument.getType()->getAsCXXRecordDecl();
  if (!Type || Depth > MaxDepth)
    return;
  if (Type->getIdentifier() && Type->getName() == "dim3")
    return Sizes.push_back(&Argument);
  const Expr *Value = Argument.IgnoreParenCasts()->IgnoreImplicit();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Value)) {
    if (const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
        Variable && Variable->isLocalVarDecl() && Variable->getInit())
      addSizes(*Variable->getInit(), Sizes, Depth + 1);
  } else if (isa<CXXConstructExpr, InitListExpr>(Value)) {
    for (const Stmt *Part : Value->children())
      if (Part)
        addSizes(*cast<Expr>(Part), Sizes, Depth + 1);
  }
}

/// The kernel whose address \p Value is, or null.
const FunctionDecl *kernelNamedBy(const Expr *Value) {
  const Expr *Name = Value->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Name))
    Name = Address->getSubExpr()->IgnoreParens();
  const auto *Reference = dyn_cast<DeclRefExpr>(Name);
  return Reference && Reference->getDecl()->hasAttr<CUDAGlobalAttr>()
             ? cast<FunctionDecl>(Reference->getDecl())->getCanonicalDecl()
             : nullptr;
}

class UseCollector : public RecursiveASTVisitor<UseCollector> {
public:
  UseCollector(const SourceManager &Sources, bool InSystemHeadersToo, LaunchSites &Result)
      : Sources(Sources), InSystemHeadersToo(InSystemHeadersToo), Result(Result) {}

  static bool shouldVisitTemplateInstantiations() { return true; }
  // The instantiations of a generic lambda hang on its implicit class.
  static bool shouldVisitImplicitCode() { return true; }

  bool TraverseDecl(Decl *D) {
    if (!D || (!InSystemHeadersToo && !isa<TranslationUnitDecl>(D) &&
               Sources.isInSystemHeader(D->getLocation())))
      return true;
    auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function)
      return RecursiveASTVisitor::TraverseDecl(D);
    if (Function->hasAttr<AnnotateAttr>())
      Result.Annotated.push_back(Function);
    llvm::SaveAndRestore Inside(Caller, Function);
    llvm::SaveAndRestore InTemplate(IsInstantiated,
                                    IsInstantiated || Function->isTemplateInstantiation());
    return Function->isTemplated() || RecursiveASTVisitor::TraverseDecl(D);
  }

  // A parent is visited before its operands, so each of these marks comes in time.
  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *Call) {
    const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
    const CallExpr *Config = Call->getConfig();
    // A lambda's body is visited twice.
    if (isa<DeclRefExpr>(Callee) && Call->getDirectCallee() && Harmless.insert(Callee).second &&
        Config && Config->getNumArgs() >= 2 && !Call->isInstantiationDependent())
      Result.Kernels[Call->getDirectCallee()->getCanonicalDecl()].Launches.push_back(
          {Call, Config->getArg(1), Caller, IsInstantiated});
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) {
    auto Kernel = llvm::find_if(Call->arguments(), kernelNamedBy);
    if (Kernel == Call->arg_end() || Call->isInstantiationDependent())
      return true;
    SmallVector<const Expr *> Sizes;
    for (const Expr *Argument : Call->arguments())
      addSizes(*Argument, Sizes);
    if (Sizes.size() >= 2)
      Result.Kernels[kernelNamedBy(*Kernel)].LikelyLaunches.push_back(
          {Call, Sizes[1], Caller, IsInstantiated});
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        (Cast->getCastKind() == CK_NoOp && Cast->getType().isConstQualified()))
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
    if (!Harmless.contains(Reference))
      noteUse(*Reference->getDecl());
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Member) {
    noteUse(*Member->getMemberDecl());
    return true;
  }

private:
  void noteUse(const ValueDecl &Used) {
    if (const auto *Variable = dyn_cast<VarDecl>(&Used))
      Result.Modified.insert(Variable);
    else if (Used.hasAttr<CUDAGlobalAttr>())
      Result.Kernels[cast<FunctionDecl>(Used).getCanonicalDecl()].Escapes = true;
  }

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
  FunctionDecl *Caller = nullptr;
  bool IsInstantiated = false;
  llvm::DenseSet<const Expr *> Harmless;
};

} // namespace

LaunchSites LaunchSites::find(ASTContext &Context, bool InSystemHeadersToo) {
  LaunchSites Result;
  UseCollector(Context.getSourceManager(), InSystemHeadersToo, Result).TraverseAST(Context);
  return Result;
}

} // namespace wavefold

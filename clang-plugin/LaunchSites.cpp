#include "clang-plugin/LaunchSites.h"

#include "clang-plugin/ShapeEvaluator.h"
#include "clang-plugin/TargetSpecificValue.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {
namespace {

/// What surrounds the code being visited.
struct Surroundings {
  const FunctionDecl *Function = nullptr;
  bool IsInstantiated = false, IsOnGpu = false;
};

/// Collects launches, other uses of kernels, and the facts needed to evaluate the launches.
class UseCollector : public RecursiveASTVisitor<UseCollector> {
public:
  UseCollector(const SourceManager &Sources, bool InSystemHeadersToo, LaunchSites &Result,
               LaunchFacts &Facts)
      : Sources(Sources), InSystemHeadersToo(InSystemHeadersToo), Result(Result), Facts(Facts) {}

  llvm::MapVector<const CUDAKernelCallExpr *, Surroundings> Calls;
  /// The constants that choose among the instantiations of the user's host code.
  SmallVector<const Expr *> TemplateChoices;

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
    llvm::SaveAndRestore Inside(
        Around, {Function, Around.IsInstantiated || Function->isTemplateInstantiation(),
                 Around.IsOnGpu || runsOnGpuOnly(*Function)});
    return Function->isTemplated() || RecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Written) {
    const TemplateArgument &Argument = Written.getArgument();
    if (isUsersHostCode(Written.getLocation())) {
      if (Argument.getKind() == TemplateArgument::Expression)
        TemplateChoices.push_back(Written.getSourceExpression());
      else if (Argument.getKind() == TemplateArgument::Type)
        Facts.TemplatesVary |= dependsOnTarget(Argument.getAsType(), Facts.Specific);
    }
    return RecursiveASTVisitor::TraverseTemplateArgumentLoc(Written);
  }

  bool VisitIfStmt(IfStmt *If) {
    if (If->isConstexpr() && Around.IsInstantiated && isUsersHostCode(If->getIfLoc()))
      TemplateChoices.push_back(If->getCond());
    return true;
  }

  // Text that this compile skipped may instantiate the template once more.
  bool VisitRedeclarableTemplateDecl(RedeclarableTemplateDecl *Template) {
    if (Template->getIdentifier() && Facts.Specific.hides(Template->getName()) &&
        isUsersHostCode(Template->getLocation()) && !runsOnGpuOnly(*Template->getTemplatedDecl()))
      Facts.TemplatesVary = true;
    return true;
  }

  // A parent is visited before its operands, so each of these marks comes in time.
  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *Call) {
    if (isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts()) && Call->getDirectCallee()) {
      Harmless.insert(Call->getCallee()->IgnoreParenImpCasts());
      Calls.insert({Call, Around});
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
    if (!Harmless.contains(Reference))
      noteUse(*Reference->getDecl(), Reference->getLocation());
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Member) {
    noteUse(*Member->getMemberDecl(), Member->getMemberLoc());
    return true;
  }

private:
  bool isUsersHostCode(SourceLocation Where) const {
    return !Around.IsOnGpu && Where.isValid() && !Sources.isInSystemHeader(Where);
  }

  void noteUse(const ValueDecl &Used, SourceLocation Where) {
    if (const auto *Variable = dyn_cast<VarDecl>(&Used))
      Facts.Modified.insert(Variable);
    else if (Used.hasAttr<CUDAGlobalAttr>())
      Result.Kernels[cast<FunctionDecl>(Used).getCanonicalDecl()].Escape = Where;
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
  LaunchFacts &Facts;
  Surroundings Around;
  llvm::DenseSet<const Expr *> Harmless;
};

} // namespace

LaunchSites LaunchSites::find(ASTContext &Context, const TargetSpecificText &Specific,
                              bool InSystemHeadersToo) {
  LaunchSites Result;
  LaunchFacts Facts{Specific};
  const SourceManager &Sources = Context.getSourceManager();
  UseCollector Collector(Sources, InSystemHeadersToo, Result, Facts);
  Collector.TraverseAST(Context);
  Facts.TemplatesVary |=
      !Collector.Calls.empty() && dependsOnTarget(Collector.TemplateChoices, Specific);

  for (const auto &[Call, Around] : Collector.Calls) {
    const CallExpr *Config = Call->getConfig();
    if (!Config || Config->getNumArgs() < 2 || Call->isInstantiationDependent())
      continue;
    StringRef Doubt;
    if (Specific.missesText())
      Doubt = "the host's compile may see text that this one cannot";
    // Nothing here has looked at the choices that a system header makes.
    else if (Around.IsInstantiated &&
             (Facts.TemplatesVary || Sources.isInSystemHeader(Call->getBeginLoc())))
      Doubt = "the host may instantiate this template with other arguments";
    Result.Kernels[Call->getDirectCallee()->getCanonicalDecl()].Launches.push_back(
        {Call, Around.Function, Doubt,
         Doubt.empty() ? evaluateShape(*Config->getArg(1), Facts, Context) : BlockShape()});
  }
  return Result;
}

} // namespace wavefold

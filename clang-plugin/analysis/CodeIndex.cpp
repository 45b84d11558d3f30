#include "clang-plugin/analysis/CodeIndex.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

const ValueDecl *namedDecl(const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return Name->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(&E);
  return Member ? Member->getMemberDecl() : nullptr;
}

const Expr *Body::wrapped(const Expr &E) const {
  const Expr *Outer = &E;
  while (isa_and_present<ParenExpr, ImplicitCastExpr, FullExpr>(parent(Outer)))
    Outer = parent<Expr>(Outer);
  return Outer;
}

const ValueDecl *Body::destination(const Expr &E) const {
  const Expr *Outer = wrapped(E);
  const auto *Assignment = parent<BinaryOperator>(Outer);
  if (Assignment && Assignment->getOpcode() == BO_Assign && Assignment->getRHS() == Outer)
    return namedDecl(*Assignment->getLHS()->IgnoreParens());
  return owner<VarDecl>(Outer);
}

class CodeIndex::Builder : public RecursiveASTVisitor<Builder> {
public:
  /// For a library function it keeps the definitions alone.
  Builder(CodeIndex &Index, Body &Outermost, bool InLibrary)
      : Index(Index), Current(&Outermost), InLibrary(InLibrary) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldWalkTypesOfTypeLocs() const { return false; }

  bool TraverseDecl(Decl *D) {
    if (!D || (!InLibrary && belongsToLibrary(*D)))
      return true;
    llvm::SaveAndRestore Outer(Current);
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (Function && Function->doesThisDeclarationHaveABody() && !InLibrary) {
      bool Instantiated = Current->IsInstantiation || Function->isTemplateInstantiation();
      Current = &Index.Bodies.emplace_back();
      Current->Function = Function;
      Current->IsInstantiation = Instantiated;
      Index.ByFunction[Function->getCanonicalDecl()] = Current;
    }
    enter(D);
    RecursiveASTVisitor::TraverseDecl(D);
    Path.pop_back();
    return true;
  }

  bool dataTraverseStmtPre(Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S))
      Current->Expressions.push_back(E);
    enter(S);
    return true;
  }

  bool dataTraverseStmtPost(Stmt *) {
    Path.pop_back();
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) {
    if (FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
      for (FunctionDecl *Instance : Generic->specializations())
        TraverseDecl(Instance);
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) {
    if (Variable->hasInit() && !isa<ParmVarDecl>(Variable))
      define(*Variable, {Variable->getInit()});
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) { return noteUse(*Name, *Name->getDecl()); }
  bool VisitMemberExpr(MemberExpr *Member) { return noteUse(*Member, *Member->getMemberDecl()); }

  bool VisitReturnStmt(ReturnStmt *Return) {
    if (Return->getRetValue())
      if (const FunctionDecl *Function = innermostFunction())
        define(*Function, {Return->getRetValue()});
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (InLibrary || !Callee || !Callee->isDefined(Callee))
      return true;
    bool PassesObject = isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee);
    for (auto [Parameter, Argument] :
         llvm::zip(Callee->parameters(), llvm::drop_begin(Call->arguments(), PassesObject)))
      define(*Parameter, {Argument});
    return true;
  }

private:
  static bool belongsToLibrary(const Decl &D) {
    const auto *Namespace = dyn_cast<NamespaceDecl>(&D);
    return (Namespace && Namespace->getName() == "wavefold") ||
           D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
  }

  void enter(Body::Node Child) {
    if (!Path.empty())
      Current->Parents.try_emplace(Child, Path.back());
    Path.push_back(Child);
  }

  const FunctionDecl *innermostFunction() const {
    for (Body::Node Outer : llvm::reverse(Path)) {
      if (const auto *Lambda = dyn_cast_if_present<LambdaExpr>(dyn_cast<const Stmt *>(Outer)))
        return Lambda->getCallOperator();
      if (const auto *Function = dyn_cast_if_present<FunctionDecl>(dyn_cast<const Decl *>(Outer)))
        return Function;
    }
    return nullptr;
  }

  void define(const ValueDecl &D, Definition Change) {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    if ((Function ? Function->getReturnType() : D.getType().getNonReferenceType())->isIntegerType())
      Index.Definitions[D.getCanonicalDecl()].push_back(Change);
  }

  bool noteUse(const Expr &Use, const ValueDecl &D) {
    if (!isa<FunctionDecl>(D) && !D.getType()->isIntegerType())
      return true;
    if (!InLibrary)
      Index.References[D.getCanonicalDecl()].push_back({Current, &Use});
    if (isa<FunctionDecl>(D) || !Use.isLValue() || Use.getType().isConstQualified() ||
        (InLibrary && !D.getDeclContext()->isFunctionOrMethod()))
      return true;

    const Expr *Outer = &Use;
    while (const auto *Parentheses = Current->parent<ParenExpr>(Outer))
      Outer = Parentheses;
    const auto *Operator = Current->parent<BinaryOperator>(Outer);
    if (Operator && Operator->isAssignmentOp() && Operator->getLHS() == Outer)
      define(D, {Operator->getRHS(), Operator->getOpcode()});
    // A read shows as a cast, except as the operand of an operator in a template.
    else if (!Current->parent<ImplicitCastExpr>(Outer) && (!Operator || Operator->isCommaOp()))
      define(D, {nullptr});
    return true;
  }

  CodeIndex &Index;
  Body *Current;
  bool InLibrary;
  SmallVector<Body::Node, 32> Path;
};

CodeIndex::CodeIndex(ASTContext &Context) {
  Builder(*this, Bodies.emplace_back(), /*InLibrary=*/false).TraverseAST(Context);
}

void CodeIndex::readLibraryFunction(const FunctionDecl &Function) {
  const FunctionDecl *Defined = Function.getDefinition();
  if (!Defined || Definitions.count(Function.getCanonicalDecl()) || bodyOf(Function) ||
      !LibraryFunctions.insert(Defined).second)
    return;
  Body Scratch;
  Builder(*this, Scratch, /*InLibrary=*/true).TraverseDecl(const_cast<FunctionDecl *>(Defined));
}

ArrayRef<Reference> CodeIndex::referencesTo(const ValueDecl &D) const {
  auto Found = References.find(D.getCanonicalDecl());
  return Found == References.end() ? ArrayRef<Reference>() : ArrayRef(Found->second);
}

ArrayRef<Definition> CodeIndex::definitionsOf(const ValueDecl &D) const {
  auto Found = Definitions.find(D.getCanonicalDecl());
  return Found == Definitions.end() ? ArrayRef<Definition>() : ArrayRef(Found->second);
}

} // namespace wavefold

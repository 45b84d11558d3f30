#include "clang-plugin/analysis/CodeIndex.h"

#include "clang-plugin/analysis/Names.h"
#include "clang/AST/Attr.h"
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

bool Body::isWithin(const Expr &E, const Stmt &Outer) const {
  Node Part = &E;
  while (Part && Part != Node(&Outer))
    Part = Parents.lookup(Part);
  return !Part.isNull();
}

bool Body::runsOnGpu() const {
  return Function && (Function->hasAttr<CUDAGlobalAttr>() ||
                      (Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>()));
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

  /// The count of a `#pragma unroll`.
  bool VisitAttributedStmt(AttributedStmt *Loop) {
    for (const Attr *Attribute : Loop->getAttrs())
      if (const auto *Hint = dyn_cast<LoopHintAttr>(Attribute))
        TraverseStmt(Hint->getValue());
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) {
    if (Variable->hasInit() && !isa<ParmVarDecl>(Variable))
      define(*Variable, {Variable->getInit()});
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) { return noteUse(*Name, *Name->getDecl()); }
  bool VisitMemberExpr(MemberExpr *Member) { return noteUse(*Member, *Member->getMemberDecl()); }

  /// `grid.x = ...` and `grid = ...` change a dim3.
  bool VisitBinaryOperator(BinaryOperator *Operator) {
    const auto *Field = dyn_cast<MemberExpr>(Operator->getLHS()->IgnoreParens());
    if (Operator->isAssignmentOp() && Field)
      changeObject(*Field->getBase(), *Operator->getRHS());
    return true;
  }
  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *Operator) {
    if (Operator->getOperator() == OO_Equal)
      changeObject(*Operator->getArg(0), *Operator->getArg(1));
    return true;
  }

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
  static bool isTracked(QualType Type) {
    return Type->isArithmeticType() || nameOf(Type->getAsCXXRecordDecl()) == "dim3";
  }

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
    Change.In = InLibrary ? nullptr : Current;
    if (isTracked(Function ? Function->getReturnType() : D.getType().getNonReferenceType()))
      Index.Definitions[D.getCanonicalDecl()].push_back(Change);
  }

  void changeObject(const Expr &Object, const Expr &Value) {
    if (const ValueDecl *D = namedDecl(*Object.IgnoreParenImpCasts());
        D && D->getType()->isRecordType())
      define(*D, {&Value, BO_Assign, &Object});
  }

  bool noteUse(const Expr &Use, const ValueDecl &D) {
    if (!isa<FunctionDecl>(D) && !D.getType()->isArithmeticType())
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
      define(D, {Operator->getRHS(), Operator->getOpcode(), &Use});
    // A read shows as a cast, except as the operand of an operator in a template.
    else if (!Current->parent<ImplicitCastExpr>(Outer) && (!Operator || Operator->isCommaOp()))
      define(D, {nullptr, BO_Assign, &Use});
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

SmallVector<Reference> CodeIndex::callsOf(const Body &Callee) const {
  return llvm::to_vector(
      llvm::make_filter_range(referencesTo(*Callee.Function), [&](const Reference &Use) {
        return Use.In != &Callee && (!Use.In->Function || Use.In->isCompiled());
      }));
}

ArrayRef<Definition> CodeIndex::definitionsOf(const ValueDecl &D) const {
  auto Found = Definitions.find(D.getCanonicalDecl());
  return Found == Definitions.end() ? ArrayRef<Definition>() : ArrayRef(Found->second);
}

} // namespace wavefold

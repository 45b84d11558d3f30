#include "clang-plugin/source/TargetSpecificValue.h"

#include "clang-plugin/source/WaveSizeMacro.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

static const Decl *usedBy(const Stmt &S) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S)) {
    // An enumerator without a value counts on from those before it.
    const auto *Enumerator = dyn_cast<EnumConstantDecl>(Reference->getDecl());
    return Enumerator && !Enumerator->getInitExpr() ? cast<Decl>(Enumerator->getDeclContext())
                                                    : Reference->getDecl();
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&S))
    return Member->getMemberDecl();
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return Construction->getConstructor();
  return nullptr;
}

static void addDefinition(const Decl &Used, SmallVectorImpl<const Stmt *> &Parts) {
  if (const auto *Variable = dyn_cast<VarDecl>(&Used)) {
    Parts.push_back(Variable->getAnyInitializer());
  } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Used)) {
    Parts.push_back(Enumerator->getInitExpr());
  } else if (const auto *Enumeration = dyn_cast<EnumDecl>(&Used)) {
    for (const EnumConstantDecl *Each : Enumeration->enumerators())
      addDefinition(*Each, Parts);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(&Used);
             Function && Function->isConstexpr()) {
    Parts.push_back(Function->getBody());
    if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Function->getDefinition()))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Parts.push_back(Initializer->getInit());
  }
}

static bool dependsOnTarget(QualType Type, const TargetSpecificText &Text) {
  for (const TypedefType *Alias; (Alias = Type->getAs<TypedefType>()); Type = Alias->desugar())
    if (Text.covers(Alias->getDecl()->getLocation()))
      return true;
  return false;
}

static bool mayNameAnother(const DeclRefExpr &Name, const TargetSpecificText &Text) {
  const ValueDecl &Used = *Name.getDecl();
  if (const auto *Function = dyn_cast<FunctionDecl>(&Used); Function && Function->isConstexpr())
    if ((Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>()) ||
        (Function->getBody() && Text.interrupts(Function->getBody()->getSourceRange())))
      return true;
  return Text.covers(Used.getLocation()) ||
         isSuppliedOnDemand(Used.getLocation(), Used.getASTContext().getSourceManager()) ||
         Text.hidesNameIn(Name.getQualifierLoc().getSourceRange());
}

static bool isTargetSpecific(const Stmt &S, const TargetSpecificText &Text) {
  if (Text.covers(S.getBeginLoc()))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return mayNameAnother(*Name, Text);
  // An array or a struct may hold one element for each lane.
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&S);
  return Size && (!Size->getTypeOfArgument()->isScalarType() ||
                  dependsOnTarget(Size->getTypeOfArgument(), Text));
}

bool restsOn(const Expr *Value, llvm::function_ref<bool(const Stmt &)> Sought) {
  SmallVector<const Stmt *> Pending = {Value};
  llvm::DenseSet<const Decl *> Seen;
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (Sought(*S))
      return true;
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      Pending.push_back(Argument->getExpr());
    else if (const auto *Initializer = dyn_cast<CXXDefaultInitExpr>(S))
      Pending.push_back(Initializer->getExpr());
    else if (const Decl *Used = usedBy(*S); Used && Seen.insert(Used).second)
      addDefinition(*Used, Pending);
    llvm::append_range(Pending, S->children());
  }
  return false;
}

bool dependsOnTarget(const Expr *Value, const TargetSpecificText &Text) {
  return restsOn(Value, [&](const Stmt &S) { return isTargetSpecific(S, Text); });
}

bool sizeDependsOnTarget(QualType Type, const TargetSpecificText &Text) {
  const RecordDecl *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Record || Record->getASTContext().getSourceManager().isInSystemHeader(Record->getLocation()))
    return false;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    const TypeSourceInfo *Written = Field->getTypeSourceInfo();
    for (TypeLoc Part = Written ? Written->getTypeLoc() : TypeLoc(); Part;
         Part = Part.getNextTypeLoc())
      if (auto Array = Part.getAs<ArrayTypeLoc>();
          Array && dependsOnTarget(Array.getSizeExpr(), Text))
        return true;
    return sizeDependsOnTarget(Field->getType(), Text);
  });
}

} // namespace wavefold

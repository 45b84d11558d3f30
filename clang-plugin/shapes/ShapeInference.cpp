#include "clang-plugin/shapes/ShapeInference.h"

#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang-plugin/shapes/ShapeEvaluator.h"
#include "lowering/Annotations.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace wavefold {

static bool isSettledByAuthor(const FunctionDecl &Kernel) {
  return llvm::any_of(Kernel.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *Annotation) {
    return Annotation->getAnnotation().starts_with(annotation::Prefix);
  });
}

void reserveInferredShapes(Decl &D) {
  if (auto *Function = dyn_cast<FunctionDecl>(&D)) {
    if (Function->hasAttr<CUDAGlobalAttr>() && Function->doesThisDeclarationHaveABody() &&
        !Function->isTemplated() && !isSettledByAuthor(*Function)) {
      Expr *Argument = placeholderArgument(D.getASTContext());
      Function->addAttr(
          AnnotateAttr::CreateImplicit(D.getASTContext(), annotation::Inferred, &Argument, 1));
    }
  } else if (auto *Scope = dyn_cast<DeclContext>(&D)) {
    for (Decl *Member : Scope->decls())
      reserveInferredShapes(*Member);
  }
}

static void remarkInferred(CompilerInstance &Compiler, const FunctionDecl &Kernel,
                           const BlockShape &Common, const Launch &L, const BlockShape &Launched) {
  if (!Compiler.getCodeGenOpts().OptimizationRemark.patternMatches("wavefold"))
    return;
  std::string Text = "shapes: inferred the block " + Common.str() + " for '";
  llvm::raw_string_ostream Out(Text);
  Kernel.getNameForDiagnostic(Out, Kernel.getASTContext().getPrintingPolicy(), false);
  Out << "' from this launch (" << Launched.str() << ")";
  Compiler.getDiagnostics().Report(L.where(), diag::remark_fe_backend_optimization_remark)
      << AddFlagValue("wavefold") << Text;
}

/// What the launches that can be read have in common.
static std::optional<BlockShape> inferShape(CompilerInstance &Compiler, const FunctionDecl &Kernel,
                                            const LaunchSites &Sites,
                                            const TargetSpecificText &Specific) {
  KernelUses Uses = Sites.Kernels.lookup(Kernel.getCanonicalDecl());
  std::optional<BlockShape> Common;
  SmallVector<std::pair<const Launch *, BlockShape>> Read;
  for (const Launch &L : llvm::concat<Launch>(Uses.Launches, Uses.LikelyLaunches)) {
    BlockShape Shape = likelyShape(L, Sites, Kernel.getASTContext(), Specific);
    if (!Shape.saysAnything() || Shape.threads() > MaxBlockThreads)
      continue;
    Common = Common ? Common->commonWith(Shape) : Shape;
    Read.emplace_back(&L, Shape);
  }
  for (const auto &[L, Shape] : Read)
    remarkInferred(Compiler, Kernel, *Common, *L, Shape);
  return Common;
}

void inferShapes(CompilerInstance &Compiler, const LaunchSites &Sites,
                 const TargetSpecificText &Specific) {
  for (FunctionDecl *Kernel : Sites.Annotated) {
    const AnnotateAttr *Reserved = findAnnotation(*Kernel, annotation::Inferred);
    if (!Reserved || Reserved->isInherited())
      continue;
    std::optional<BlockShape> Shape = inferShape(Compiler, *Kernel, Sites, Specific);
    if (!Shape)
      continue;
    // A later declaration has inherited a copy, and Clang may read either.
    for (FunctionDecl *Declaration : Kernel->redecls())
      for (auto *Annotation : Declaration->specific_attrs<AnnotateAttr>())
        if (Annotation->getAnnotation() == annotation::Inferred)
          Annotation->setAnnotation(Kernel->getASTContext(),
                                    (annotation::Inferred + Shape->str()).str());
  }
}

} // namespace wavefold

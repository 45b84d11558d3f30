#include "clang-plugin/ShapeInference.h"

#include "clang-plugin/KernelAttributes.h"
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

static void remark(CompilerInstance &Compiler, bool Found, SourceLocation Where,
                   const Twine &Text) {
  const CodeGenOptions &Options = Compiler.getCodeGenOpts();
  if ((Found ? Options.OptimizationRemark : Options.OptimizationRemarkMissed)
          .patternMatches("wavefold"))
    Compiler.getDiagnostics().Report(Where,
                                     Found ? diag::remark_fe_backend_optimization_remark
                                           : diag::remark_fe_backend_optimization_remark_missed)
        << AddFlagValue("wavefold") << ("shapes: " + Text).str();
}

static std::optional<BlockShape> inferShape(CompilerInstance &Compiler, const FunctionDecl &Kernel,
                                            const KernelUses &Uses,
                                            const TargetSpecificText &Specific) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Kernel.getNameForDiagnostic(Out, Kernel.getASTContext().getPrintingPolicy(), false);
  auto Miss = [&](SourceLocation Where, const Twine &Why) {
    remark(Compiler, false, Where, "no shape for '" + Name + "': " + Why);
    return std::nullopt;
  };
  if (Uses.Escape.isValid())
    return Miss(Uses.Escape, "its address is used here");
  if (Specific.hides(Kernel.getNameAsString()))
    return Miss(Kernel.getLocation(), "code that the device compile skips names it");
  if (Uses.Launches.empty())
    return Miss(Kernel.getLocation(), "this file does not launch it");

  BlockShape Common = Uses.Launches.front().Shape;
  for (const Launch &L : Uses.Launches) {
    if (!L.Doubt.empty())
      return Miss(L.where(), L.Doubt);
    Common = Common.commonWith(L.Shape);
    if (Common.threads() > MaxBlockThreads)
      return Miss(L.where(), "this launch has too many threads");
    // Less than this proves nothing about waves, and would still cost a guard.
    if (!Common.threads() && !Common.wavesFollowX(32))
      return Miss(L.where(), L.Shape.threads() ? "this launch differs too much from the others"
                                               : "this launch's block is not constant");
  }
  for (const Launch &L : Uses.Launches)
    remark(Compiler, true, L.where(),
           "inferred the block " + Common.str() + " for '" + Name + "' from this launch (" +
               L.Shape.str() + ")");
  return Common;
}

void inferShapes(CompilerInstance &Compiler, const LaunchSites &Sites,
                 const TargetSpecificText &Specific) {
  for (FunctionDecl *Kernel : Sites.Annotated) {
    const AnnotateAttr *Reserved = findAnnotation(*Kernel, annotation::Inferred);
    if (!Reserved || Reserved->isInherited())
      continue;
    KernelUses Uses = Sites.Kernels.lookup(Kernel->getCanonicalDecl());
    std::optional<BlockShape> Shape = inferShape(Compiler, *Kernel, Uses, Specific);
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

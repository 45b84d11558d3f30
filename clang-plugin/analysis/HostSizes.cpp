#include "clang-plugin/analysis/HostSizes.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {

static void addTemplateArguments(const Expr &Name, SmallVectorImpl<const Expr *> &Parts) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(Name.IgnoreParenImpCasts()))
    for (const TemplateArgumentLoc &Argument : Use->template_arguments())
      if (Argument.getArgument().getKind() == TemplateArgument::Expression)
        Parts.push_back(Argument.getSourceExpression());
}

/// Adds the operands that size \p E, if it is a launch or an allocation, and says which it is.
static StringRef addSizes(const Expr &E, SmallVectorImpl<const Expr *> &Sizes) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E)) {
    if (Launch->getConfig())
      llvm::append_range(Sizes, Launch->getConfig()->arguments());
    addTemplateArguments(*Launch->getCallee(), Sizes);
    return "launch";
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&E); New && New->getArraySize())
    Sizes.push_back(*New->getArraySize());
  const auto *Object = dyn_cast<CXXConstructExpr>(&E);
  if (Object && Object->getNumArgs() && Object->getArg(0)->getType()->isIntegerType() &&
      nameOf(Object->getConstructor()->getParent()).ends_with("vector"))
    Sizes.push_back(Object->getArg(0));
  StringRef Name = calleeName(E);
  bool Launches = Name.starts_with("hip") && Name.contains("Launch") && Name.contains("Kernel");
  if (Launches || Name.contains_insensitive("alloc"))
    llvm::append_range(Sizes, cast<CallExpr>(E).arguments());
  return Launches ? "launch" : "allocation";
}

void forEachHostSize(const CodeIndex &Index, const Values &Facts,
                     llvm::function_ref<void(const HostSize &)> Visit) {
  auto Follow = [&](HostSize Size) {
    // Each part comes with its function, whose callers give the template's arguments.
    SmallVector<std::pair<const Expr *, const Body *>> Parts = {{Size.Argument, Size.In}};
    llvm::SmallPtrSet<const void *, 8> Seen;
    for (size_t Next = 0; Next < Parts.size() && Next < MaxSteps; ++Next) {
      auto [Part, In] = Parts[Next];
      SmallVector<const Expr *> Operands;
      auto IsParameter = [](const Expr &E) { return isa<SubstNonTypeTemplateParmExpr>(E); };
      if (Part->isInstantiationDependent() || Part->getType()->isPointerType())
        continue;
      if (std::optional<uint64_t> Value = Facts.constantOf(*Part)) {
        Size.Constant = Part;
        Size.Value = *Value;
        Visit(Size);
        if (In && In->IsInstantiation && Facts.anyPart(*Part, IsParameter) &&
            Seen.insert(In).second)
          for (const Reference &Call : Index.referencesTo(*In->Function).take_front(MaxSteps)) {
            addTemplateArguments(*Call.Where, Operands);
            for (; !Operands.empty(); Operands.pop_back())
              Parts.emplace_back(Operands.back(), Call.In);
          }
        continue;
      }
      const auto *Call = dyn_cast<CallExpr>(Part);
      const ValueDecl *Source = Call ? Call->getDirectCallee() : namedDecl(*Part);
      // All dim3s share their fields, but each has its own assignments.
      const auto *Field = dyn_cast_if_present<FieldDecl>(Source);
      if (Source && (!Field || nameOf(Field->getParent()) != "dim3") && Seen.insert(Source).second)
        for (const Definition &Change : Index.definitionsOf(*Source).take_front(MaxSteps))
          // Other calls' arguments say nothing about this call.
          if (Change.Value && (!isa<ParmVarDecl>(Source) || Change.Target ||
                               !Seen.contains(Source->getDeclContext())))
            Parts.emplace_back(Change.Value, Change.In);
      if (const auto *Callee = dyn_cast_if_present<FunctionDecl>(Source);
          Callee && Callee->isDefined(Callee))
        Seen.insert(static_cast<const DeclContext *>(Callee));
      for (const Stmt *Child : Part->children())
        if (const auto *Operand = dyn_cast_if_present<Expr>(Child))
          Parts.emplace_back(Operand, In);
    }
  };

  for (const Body &In : Index.bodies()) {
    if (!In.isCompiled() || In.runsOnGpu())
      continue;
    for (const Expr *E : In.Expressions) {
      SmallVector<const Expr *> Sizes;
      StringRef Purpose = addSizes(*E, Sizes);
      for (const Expr *Argument : Sizes)
        Follow({nullptr, 0, E, Argument, &In, Purpose});
    }
  }
}

} // namespace wavefold

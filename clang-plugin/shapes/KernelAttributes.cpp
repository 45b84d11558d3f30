#include "clang-plugin/shapes/KernelAttributes.h"

#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/Diagnose.h"
#include "lowering/Annotations.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using llvm::Expected;

namespace wavefold {
namespace {

using Sizes = std::array<unsigned, 3>;

std::string spelling(StringRef Annotation) {
  return ("[[wavefold::" + Annotation.drop_front(annotation::Prefix.size()) + "]]").str();
}

Expected<Sizes> evaluateSizes(ArrayRef<Expr *> Arguments, const ASTContext &Context) {
  Sizes Result = {1, 1, 1};
  for (auto [Size, Argument] : llvm::zip(Result, Arguments)) {
    if (Argument->isValueDependent() || Argument->isTypeDependent()) {
      Size = BlockShape::Unknown;
      continue;
    }
    Expr::EvalResult Value;
    if (!Argument->getType()->isIntegralOrUnscopedEnumerationType() ||
        !Argument->EvaluateAsInt(Value, Context))
      return llvm::createStringError("each block size must be an integer constant");
    const llvm::APSInt &Number = Value.Val.getInt();
    if (Number < 1 || Number > MaxBlockThreads)
      return llvm::createStringError("a block size must be from 1 to " + Twine(MaxBlockThreads) +
                                     ", not " + toString(Number, 10));
    Size = Number.getZExtValue();
  }
  if (unsigned Threads = Result[0] * Result[1] * Result[2]; Threads > MaxBlockThreads)
    return llvm::createStringError("a block holds at most " + Twine(MaxBlockThreads) +
                                   " threads, not " + Twine(Threads) + "; make X * Y * Z smaller");
  return Result;
}

Expected<Sizes> evaluateSizes(const AnnotateAttr &Block, const ASTContext &Context) {
  return evaluateSizes(ArrayRef(Block.args_begin(), Block.args_end()), Context);
}

/// Clang leaves a lone name, as in block(N), unresolved. Null after an error.
Expr *argumentAsExpr(Sema &S, const ParsedAttr &Parsed, unsigned Index, const Twine &What) {
  if (Parsed.isArgExpr(Index))
    return Parsed.getArgAsExpr(Index);
  const IdentifierLoc &Id = *Parsed.getArgAsIdent(Index);
  LookupResult Found(S, compat::nameOf(Id), compat::locationOf(Id), Sema::LookupOrdinaryName);
  if (!S.LookupName(Found, S.getCurScope())) {
    reportError(S.getDiagnostics(), Found.getNameLoc(),
                What + " '" + compat::nameOf(Id)->getName() + "' is not declared");
    return nullptr;
  }
  EnterExpressionEvaluationContext Constant(S,
                                            Sema::ExpressionEvaluationContext::ConstantEvaluated);
  return S.BuildDeclarationNameExpr(CXXScopeSpec(), Found, /*NeedsADL=*/false).get();
}

template <const llvm::StringLiteral &Annotation> class KernelAttribute : public ParsedAttrInfo {
  const bool TakesSizes = Annotation == annotation::Block;
  const std::string Name = Annotation.drop_front(annotation::Prefix.size()).str();
  const std::string ScopedName = "wavefold::" + Name;
  // Clang parses a scoped attribute's arguments only if it also knows the bare name.
  const Spelling Known[4] = {{ParsedAttr::AS_CXX11, ScopedName.c_str()},
                             {ParsedAttr::AS_C23, ScopedName.c_str()},
                             {ParsedAttr::AS_CXX11, Name.c_str()},
                             {ParsedAttr::AS_C23, Name.c_str()}};

public:
  KernelAttribute() {
    NumArgs = TakesSizes || Annotation == annotation::OffIf ? 1 : 0;
    OptArgs = TakesSizes ? 2 : 0;
    Spellings = Known;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Parsed) const override {
    auto Refuse = [&](const Twine &Problem) {
      reportError(S.getDiagnostics(), Parsed.getLoc(), Problem);
      return AttributeNotApplied;
    };
    if (!Parsed.hasScope())
      return Refuse("write this attribute as " + spelling(Annotation));
    if (!isa<FunctionDecl>(D))
      return Refuse(spelling(Annotation) +
                    " applies only to a kernel; put it on a __global__ function");

    SmallVector<Expr *, 3> Arguments;
    for (unsigned Index = 0; Index < Parsed.getNumArgs(); ++Index)
      if (!Arguments.emplace_back(
              argumentAsExpr(S, Parsed, Index, TakesSizes ? "the block size" : "the condition")))
        return AttributeNotApplied;
    if (TakesSizes)
      if (llvm::Error Problem = evaluateSizes(Arguments, S.Context).takeError())
        return Refuse(toString(std::move(Problem)));
    if (Arguments.empty())
      Arguments.push_back(placeholderArgument(S.Context));
    if (!S.ConstantFoldAttrArgs(Parsed, Arguments))
      return AttributeNotApplied;
    D->addAttr(AnnotateAttr::Create(S.Context, Annotation, Arguments.data(), Arguments.size(),
                                    Parsed.getRange()));
    return AttributeApplied;
  }
};

ParsedAttrInfoRegistry::Add<KernelAttribute<annotation::Block>> Block("wavefold::block", "");
ParsedAttrInfoRegistry::Add<KernelAttribute<annotation::Block1D>> Block1D("wavefold::block_1d", "");
ParsedAttrInfoRegistry::Add<KernelAttribute<annotation::BlockWholeWaves>>
    BlockWholeWaves("wavefold::block_whole_waves", "");
ParsedAttrInfoRegistry::Add<KernelAttribute<annotation::Off>> Off("wavefold::off", "");
ParsedAttrInfoRegistry::Add<KernelAttribute<annotation::OffIf>> OffIf("wavefold::off_if", "");

/// Whether some launch can have the sizes in \p Block and all else that the kernel declares.
bool agreesWithRest(const Sizes &Block, const FunctionDecl &Kernel, unsigned WaveSize) {
  return Block == declaredShape(Kernel, WaveSize).Size &&
         (!findAnnotation(Kernel, annotation::Block1D) || Block[1] * Block[2] <= 1) &&
         (!findAnnotation(Kernel, annotation::BlockWholeWaves) || Block[0] % WaveSize == 0);
}

} // namespace

Expr *placeholderArgument(ASTContext &Context) {
  llvm::APSInt Zero = Context.MakeIntValue(0, Context.IntTy);
  return ConstantExpr::Create(Context, IntegerLiteral::Create(Context, Zero, Context.IntTy, {}),
                              APValue(Zero));
}

bool isKernel(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() || Function.hasAttr<compat::OpenCLKernelAttr>();
}

const AnnotateAttr *findAnnotation(const FunctionDecl &Function, StringRef Name) {
  for (const auto *Annotation : Function.specific_attrs<AnnotateAttr>())
    if (Annotation->getAnnotation() == Name)
      return Annotation;
  return nullptr;
}

BlockShape declaredShape(const FunctionDecl &Kernel, unsigned WaveSize) {
  const FunctionDecl &Latest = *Kernel.getMostRecentDecl();
  BlockShape Shape;
  Shape.MayBePartial = !Kernel.getLangOpts().OffloadUniformBlock;
  if (const AnnotateAttr *Block = findAnnotation(Latest, annotation::Block))
    Shape.Size = llvm::expectedToOptional(evaluateSizes(*Block, Kernel.getASTContext()))
                     .value_or(Shape.Size);
  else if (findAnnotation(Latest, annotation::Block1D))
    Shape.Size[1] = Shape.Size[2] = 1;
  if (findAnnotation(Latest, annotation::BlockWholeWaves))
    Shape.XMultiple = WaveSize;
  return Shape;
}

void checkKernelAttributes(const FunctionDecl &Function, unsigned WaveSize) {
  for (const auto *Annotation : Function.specific_attrs<AnnotateAttr>()) {
    StringRef Name = Annotation->getAnnotation();
    if (!Name.starts_with(annotation::Prefix) || Annotation->isImplicit())
      continue;
    auto Refuse = [&](const Twine &Problem) {
      DiagnosticsEngine &Diags = Function.getASTContext().getDiagnostics();
      reportError(Diags, Annotation->getLocation(), Problem);
      if (SourceLocation Use = Function.getPointOfInstantiation(); Use.isValid())
        reportNote(Diags, Use, "the template is instantiated here");
    };
    if (!isKernel(Function))
      return Refuse(spelling(Name) + " applies only to a kernel; put it on a __global__ function");
    if (Name != annotation::Block || Function.isTemplated())
      continue;
    Expected<Sizes> Block = evaluateSizes(*Annotation, Function.getASTContext());
    if (!Block)
      return Refuse(toString(Block.takeError()));
    if (!agreesWithRest(*Block, Function, WaveSize))
      return Refuse("this block shape contradicts another attribute of the kernel; remove one");
  }
}

} // namespace wavefold

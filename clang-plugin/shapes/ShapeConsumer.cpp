#include "clang-plugin/shapes/ShapeConsumer.h"

#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang-plugin/shapes/LaunchPath.h"
#include "clang-plugin/shapes/ShapeEvaluator.h"
#include "clang-plugin/shapes/ShapeInference.h"
#include "clang-plugin/source/Diagnose.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "lowering/Annotations.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr unsigned SmallestWave = 32;

bool fits(const BlockShape &Launched, const BlockShape &Declared) {
  auto Agree = [](unsigned A, unsigned B) { return !A || !B || A == B; };
  return llvm::equal(Declared.Size, Launched.Size, Agree) &&
         Launched.Size[0] % Declared.XMultiple == 0;
}

/// \p Everywhere is the part of \p Declared that holds on every GPU.
bool contradicts(const Launch &L, const BlockShape &Launched, const BlockShape &Declared,
                 const BlockShape &Everywhere, LaunchPaths &Paths) {
  if (fits(Launched, Declared))
    return false;
  if (!fits(Launched, Everywhere))
    return Paths.howOftenReached(L) != Reached::Never;
  // A launch that fits other GPUs may be chosen at run time for those alone.
  return Paths.howOftenReached(L) == Reached::Always;
}

/// Whether \p S is made of numbers that are written out in \p Range.
bool isSpelledOut(const Stmt &S, CharSourceRange Range, const SourceManager &Sources) {
  if (isa<IntegerLiteral>(S))
    return Sources.isPointWithin(Sources.getSpellingLoc(S.getBeginLoc()), Range.getBegin(),
                                 Range.getEnd());
  return isa<CastExpr, ParenExpr, BinaryOperator, CXXDefaultArgExpr>(S) &&
         llvm::all_of(S.children(),
                      [&](const Stmt *Part) { return isSpelledOut(*Part, Range, Sources); });
}

/// The host's compile sees the launch as it will run. A GPU's compile is sure only of the numbers
/// in a plain function that the preprocessor leaves whole.
BlockShape certainShape(const Launch &L, const LaunchSites &Sites, ASTContext &Context,
                        llvm::DenseMap<const FunctionDecl *, bool> &HasDirectives) {
  if (!Context.getLangOpts().CUDAIsDevice)
    return evaluateShape(L, Sites, Context, [](const Expr &) { return false; });
  if (!L.Caller || L.IsInstantiated)
    return {};
  const SourceManager &Sources = Context.getSourceManager();
  CharSourceRange Body = Sources.getExpansionRange(L.Caller->getSourceRange());
  auto [Known, IsNew] = HasDirectives.try_emplace(L.Caller);
  if (IsNew)
    Known->second = Lexer::getSourceText(Body, Sources, Context.getLangOpts()).contains('#');
  if (Known->second)
    return {};
  return evaluateShape(L, Sites, Context, [&](const Expr &Constant) {
    return !isSpelledOut(Constant, Body, Sources);
  });
}

class ShapeConsumer : public ASTConsumer {
public:
  ShapeConsumer(CompilerInstance &Compiler, bool InferShapes)
      : Compiler(Compiler), InferShapes(InferShapes && Compiler.getLangOpts().CUDAIsDevice) {
    auto Owned = std::make_unique<TargetSpecificText>(Compiler.getPreprocessor());
    Specific = Owned.get();
    Compiler.getPreprocessor().addPPCallbacks(std::move(Owned));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (InferShapes)
      for (Decl *D : Group)
        reserveInferredShapes(*D);
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    LaunchSites Sites = LaunchSites::find(Context, InferShapes);
    for (const FunctionDecl *Function : Sites.Annotated)
      checkKernelAttributes(*Function, waveSize());
    // Preprocessed text, as under -save-temps, does not show which numbers depend on the target.
    if (!Compiler.getFrontendOpts().Inputs.front().getKind().isPreprocessed())
      for (const auto &[Kernel, Uses] : Sites.Kernels)
        checkLaunches(*Kernel->getMostRecentDecl(), Uses.Launches, Sites);
    if (InferShapes)
      inferShapes(Compiler, Sites, *Specific);
  }

private:
  /// The host compile does not know it, and assumes the size that is least likely to object.
  unsigned waveSize() const {
    const TargetInfo &Info = Compiler.getTarget();
    return Info.getTriple().isAMDGCN() ? Info.getGridValue().GV_Warp_Size : SmallestWave;
  }

  void checkLaunches(const FunctionDecl &Kernel, ArrayRef<Launch> Launches,
                     const LaunchSites &Sites) {
    BlockShape Declared = declaredShape(Kernel, waveSize());
    if (!Declared.saysAnything())
      return;
    Declared.MayBePartial = false;
    BlockShape Everywhere = Declared;
    Everywhere.XMultiple = std::min(Declared.XMultiple, SmallestWave);
    if (const AnnotateAttr *Block = findAnnotation(Kernel, annotation::Block))
      for (auto [Size, Argument] : llvm::zip(Everywhere.Size, Block->args()))
        if (dependsOnTarget(Argument, *Specific))
          Size = BlockShape::Unknown;
    if (!Compiler.getLangOpts().CUDAIsDevice)
      Declared = Everywhere;

    for (const Launch &L : Launches) {
      BlockShape Launched = certainShape(L, Sites, Kernel.getASTContext(), HasDirectives);
      if (!contradicts(L, Launched, Declared, Everywhere, Paths))
        continue;
      reportError(Compiler.getDiagnostics(), L.where(),
                  "this launch has a block of " + Launched.str() + ", but '" +
                      Kernel.getNameAsString() + "' declares " + Declared.str() +
                      "; change the launch or the attribute");
      reportNote(Compiler.getDiagnostics(), Kernel.getLocation(), "the kernel is declared here");
    }
  }

  CompilerInstance &Compiler;
  bool InferShapes;
  const TargetSpecificText *Specific;
  LaunchPaths Paths;
  llvm::DenseMap<const FunctionDecl *, bool> HasDirectives;
};

} // namespace

std::unique_ptr<ASTConsumer> createShapeConsumer(CompilerInstance &Compiler, bool InferShapes) {
  return std::make_unique<ShapeConsumer>(Compiler, InferShapes);
}

} // namespace wavefold

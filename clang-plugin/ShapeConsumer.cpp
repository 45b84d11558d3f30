#include "clang-plugin/ShapeConsumer.h"

#include "clang-plugin/Diagnose.h"
#include "clang-plugin/KernelAttributes.h"
#include "clang-plugin/LaunchPath.h"
#include "clang-plugin/ShapeInference.h"
#include "clang-plugin/TargetSpecificValue.h"
#include "lowering/Annotations.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr unsigned SmallestWave = 32;

bool contradicts(const Launch &L, const BlockShape &Declared) {
  auto Agree = [](unsigned A, unsigned B) { return !A || !B || A == B; };
  unsigned X = L.Shape.Size[0];
  bool SizesAgree = llvm::equal(Declared.Size, L.Shape.Size, Agree);
  if (SizesAgree && X % Declared.XMultiple == 0)
    return false;
  // A launch that fits the other wave size may be chosen at run time for such GPUs alone.
  Reached Often = howOftenReached(L);
  return SizesAgree && X % SmallestWave == 0 ? Often == Reached::Always : Often != Reached::Never;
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
    LaunchSites Sites = LaunchSites::find(Context, *Specific, InferShapes);
    for (const FunctionDecl *Function : Sites.Annotated)
      checkKernelAttributes(*Function, waveSize());
    for (const auto &[Kernel, Uses] : Sites.Kernels)
      checkLaunches(*Kernel->getMostRecentDecl(), Uses.Launches);
    if (InferShapes)
      inferShapes(Compiler, Sites, *Specific);
  }

private:
  /// The host compile does not know it, and assumes the size that is least likely to object.
  unsigned waveSize() const {
    const TargetInfo &Info = Compiler.getTarget();
    return Info.getTriple().isAMDGCN() ? Info.getGridValue().GV_Warp_Size : SmallestWave;
  }

  void checkLaunches(const FunctionDecl &Kernel, ArrayRef<Launch> Launches) {
    BlockShape Declared = declaredShape(Kernel, waveSize());
    if (const AnnotateAttr *Block = findAnnotation(Kernel, annotation::Block))
      for (auto [Size, Argument] : llvm::zip(Declared.Size, Block->args()))
        if (!Compiler.getLangOpts().CUDAIsDevice && dependsOnTarget(Argument, *Specific))
          Size = BlockShape::Unknown;
    Declared.MayBePartial = false;

    for (const Launch &L : Launches) {
      if (!contradicts(L, Declared))
        continue;
      reportError(Compiler.getDiagnostics(), L.where(),
                  "this launch has a block of " + L.Shape.str() + ", but '" +
                      Kernel.getNameAsString() + "' declares " + Declared.str() +
                      "; change the launch or the attribute");
      reportNote(Compiler.getDiagnostics(), Kernel.getLocation(), "the kernel is declared here");
    }
  }

  CompilerInstance &Compiler;
  bool InferShapes;
  const TargetSpecificText *Specific;
};

} // namespace

std::unique_ptr<ASTConsumer> createShapeConsumer(CompilerInstance &Compiler, bool InferShapes) {
  return std::make_unique<ShapeConsumer>(Compiler, InferShapes);
}

} // namespace wavefold

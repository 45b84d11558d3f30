#include "clang-plugin/source/HostView.h"

#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/ConstantWarpSize.h"
#include "clang-plugin/source/Prelude.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/ParseAST.h"

using namespace clang;

namespace wavefold {
namespace {

/// It calls the parser itself, so that no plugin runs a second time.
class HostParse : public PreprocessorFrontendAction, public ASTConsumer {
public:
  explicit HostParse(llvm::function_ref<void(ASTContext &)> Use) : Use(Use) {}

private:
  void ExecuteAction() override {
    CompilerInstance &Host = getCompilerInstance();
    addPrelude(Host.getPreprocessor(), /*ChecksOnly=*/false, /*MatchesStock=*/true);
    Host.createASTContext();
    ParseAST(Host.getPreprocessor(), this, Host.getASTContext(), /*PrintStats=*/false, TU_Complete,
             nullptr, /*SkipFunctionBodies=*/true);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const Decl *Function = D->getAsFunction() ? D->getAsFunction() : D;
    return D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation()) ||
           Function->hasAttr<CUDAGlobalAttr>() ||
           (Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>());
  }

  bool HandleTopLevelDecl(DeclGroupRef Parsed) override {
    makeWarpSizeConstant(Parsed, 64);
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override { Use(Context); }

  llvm::function_ref<void(ASTContext &)> Use;
};

std::shared_ptr<CompilerInvocation> forHost(const CompilerInvocation &Device) {
  auto Host = std::make_shared<CompilerInvocation>(Device);
  FrontendOptions &Frontend = Host->getFrontendOpts();
  TargetOptions Target;
  // From LLVM 24 the device's triple names the GPU, whose macro the host does not get.
  llvm::Triple AnyGpu(Host->getTargetOpts().Triple);
  AnyGpu.setArchName("amdgcn");
  Target.Triple = std::exchange(Frontend.AuxTriple, AnyGpu.str());
  Target.CPU = std::exchange(Frontend.AuxTargetCPU, std::nullopt).value_or("");
  Target.FeaturesAsWritten =
      std::exchange(Frontend.AuxTargetFeatures, std::nullopt).value_or(std::vector<std::string>());
  Host->getTargetOpts() = Target;
  Host->getLangOpts().CUDAIsDevice = false;
  Host->getDependencyOutputOpts() = {};
  Host->getHeaderSearchOpts().Verbose = false;
  Frontend.DisableFree = false;
  return Host;
}

} // namespace

void withHostView(CompilerInstance &Device, llvm::function_ref<void(ASTContext &)> Use) {
  compat::OwnedDiagnosticOptions Options;
  std::unique_ptr<CompilerInstance> Host =
      compat::createCompiler(forHost(Device.getInvocation()), Device.getFileManager());
  Host->setDiagnostics(
      new DiagnosticsEngine(new DiagnosticIDs, Options.get(), new IgnoringDiagConsumer));
  Host->getDiagnostics().setIgnoreAllWarnings(true);
  HostParse Parse(Use);
  if (Host->createTarget() &&
      Parse.BeginSourceFile(*Host, Host->getFrontendOpts().Inputs.front())) {
    llvm::consumeError(Parse.Execute());
    Parse.EndSourceFile();
  }
}

} // namespace wavefold

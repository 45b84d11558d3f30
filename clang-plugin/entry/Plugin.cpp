// The Clang plugin, which Loader.cpp loads.
#include "backend-passes/pipeline/Pipeline.h"
#include "clang-plugin/Options.h"
#include "clang-plugin/Signatures.h"
#include "clang-plugin/checks/CheckConsumer.h"
#include "clang-plugin/shapes/ShapeConsumer.h"
#include "clang-plugin/source/Compat.h"
#include "clang-plugin/source/Diagnose.h"
#include "clang-plugin/source/Prelude.h"
#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace wavefold {
namespace {

class Plugin : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    if (llvm::Error Problem = Options::parse(Arguments).moveInto(Chosen)) {
      reportError(Compiler.getDiagnostics(), {}, toString(std::move(Problem)));
      return false;
    }
    if (Chosen.Help)
      Options::printHelp(llvm::outs());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    const LangOptions &Language = Compiler.getLangOpts();
    addPrelude(Compiler.getPreprocessor(), Chosen.ChecksOnly,
               Language.HIP && (Chosen.ChecksOnly || !Language.CUDAIsDevice));
    configureCodeGen(Compiler);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Language.HIP || Compiler.getTarget().getTriple().isAMDGCN())
      Consumers.push_back(createShapeConsumer(Compiler, Chosen.InferShapes && !Chosen.ChecksOnly));
    if (Language.HIP)
      Consumers.push_back(createWarningConsumer(Compiler, checksFor(Compiler)));
    if (Language.CUDAIsDevice && !Chosen.SignatureFile.empty())
      Consumers.push_back(createSignatureWriter(Chosen.SignatureFile));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  CheckSet checksFor(const CompilerInstance &Compiler) const {
    if (Compiler.getDiagnostics().getIgnoreAllWarnings())
      return {};
    // The other checks would only repeat what the GPUs' passes say.
    if (!Compiler.getLangOpts().CUDAIsDevice)
      return llvm::set_intersection(Chosen.Checks, CheckSet{Check::HostWaveSize});
    const llvm::Triple &Triple = Compiler.getTarget().getTriple();
    bool IsChosenGpu =
        Chosen.CheckedGpu.empty() ||
        Chosen.CheckedGpu == Target::processorOf(Compiler.getTargetOpts().CPU, Triple);
    return Triple.isAMDGCN() && IsChosenGpu ? Chosen.Checks : CheckSet();
  }

  void configureCodeGen(CompilerInstance &Compiler) const {
    CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    // The config file also loads the pass module, as -save-temps optimises without a plugin.
    if (llvm::none_of(CodeGen.PassPlugins, [](StringRef Path) {
          return llvm::sys::path::filename(Path).starts_with("wavefold-llvm");
        }))
      CodeGen.PassBuilderCallbacks.emplace_back(registerPasses);
    // A GPU that wavefold leaves alone is no reason to fail a build.
    DiagnosticsEngine &Diags = Compiler.getDiagnostics();
    Diags.setDiagnosticGroupWarningAsError("backend-plugin", false);
    const LangOptions &Language = Compiler.getLangOpts();
    if (Language.CUDAIsDevice && Compiler.getTarget().getTriple().isSPIRV() && !Chosen.ChecksOnly)
      Diags.Report(diag::warn_fe_backend_plugin)
          << "wavefold: its rules are off, because SPIR-V names no GPU";
    if (!Compiler.getTarget().getTriple().isAMDGCN())
      return;
    llvm::append_range(CodeGen.DefaultFunctionAttrs, Chosen.attributes());
    if (CodeGen.PrepareForLTO || Language.GPURelocatableDeviceCode ||
        Language.OpenMPIsTargetDevice ||
        (compat::driverLinksBitcode(Language) &&
         Compiler.getFrontendOpts().ProgramAction == frontend::EmitBC))
      CodeGen.DefaultFunctionAttrs.push_back(LinkTimeAttribute.str());
  }

  Options Chosen;
};

FrontendPluginRegistry::Add<Plugin> Registration("wavefold", "wave-level code for AMD GPUs");

} // namespace
} // namespace wavefold

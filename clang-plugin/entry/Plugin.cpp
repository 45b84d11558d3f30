// The entry point for -fplugin.
#include "backend-passes/Pipeline.h"
#include "clang-plugin/Diagnose.h"
#include "clang-plugin/Options.h"
#include "clang-plugin/Prelude.h"
#include "clang-plugin/ShapeConsumer.h"
#include "clang-plugin/checks/CheckConsumer.h"
#include "lowering/Rule.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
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
    addPrelude(Compiler.getPreprocessor(), Chosen.ChecksOnly);
    configureCodeGen(Compiler);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    if (Compiler.getLangOpts().HIP || Compiler.getTarget().getTriple().isAMDGCN())
      Consumers.push_back(createShapeConsumer(Compiler, Chosen.InferShapes && !Chosen.ChecksOnly));
    if (runsChecks(Compiler))
      Consumers.push_back(createWarningConsumer(Compiler, Chosen.Checks));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  /// Never in the host pass, which would only repeat what the GPUs' passes say.
  bool runsChecks(const CompilerInstance &Compiler) const {
    return Compiler.getLangOpts().HIP && Compiler.getTarget().getTriple().isAMDGCN() &&
           !Chosen.Checks.empty() && !Compiler.getDiagnostics().getIgnoreAllWarnings() &&
           (Chosen.CheckedGpu.empty() || Chosen.CheckedGpu == Compiler.getTargetOpts().CPU);
  }

  void configureCodeGen(CompilerInstance &Compiler) const {
    CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    // The config file also loads the pass module, as -save-temps optimises without a plugin.
    if (llvm::none_of(CodeGen.PassPlugins, [](StringRef Path) {
          return llvm::sys::path::filename(Path).starts_with("wavefold-llvm");
        }))
      CodeGen.PassBuilderCallbacks.emplace_back(registerPasses);
    if (!Compiler.getTarget().getTriple().isAMDGCN())
      return;
    if (std::string Disabled = Chosen.disableList(); !Disabled.empty())
      CodeGen.DefaultFunctionAttrs.push_back((DisableAttribute + "=" + Disabled).str());
    if (Chosen.ReorderFloats)
      CodeGen.DefaultFunctionAttrs.push_back(ReorderFloatsAttribute.str());
    if (CodeGen.PrepareForLTO || Compiler.getLangOpts().GPURelocatableDeviceCode)
      CodeGen.DefaultFunctionAttrs.push_back(LinkTimeAttribute.str());
  }

  Options Chosen;
};

FrontendPluginRegistry::Add<Plugin> Registration("wavefold", "wave-level code for AMD GPUs");

} // namespace
} // namespace wavefold

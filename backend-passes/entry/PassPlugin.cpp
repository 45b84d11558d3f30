// The entry point for -fpass-plugin, opt and lld.
#include "backend-passes/pipeline/Pipeline.h"
#include "lowering/Compat.h"
#include WAVEFOLD_PASS_PLUGIN_HEADER

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "wavefold";
  Info.PluginVersion = WAVEFOLD_VERSION;
  Info.RegisterPassBuilderCallbacks = wavefold::registerPasses;
  return Info;
}

// The entry point for -fpass-plugin, opt and lld.
#include "backend-passes/entry/Host.h"
#include "backend-passes/pipeline/Pipeline.h"
#include "lowering/Compat.h"
#include WAVEFOLD_PASS_PLUGIN_HEADER

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo Info{};
  // LLVM refuses any other version, which fails the compile and not the process.
  Info.APIVersion = wavefold::HostIsAccepted ? LLVM_PLUGIN_API_VERSION : 0;
  Info.PluginName = "wavefold";
  Info.PluginVersion = WAVEFOLD_VERSION;
  Info.RegisterPassBuilderCallbacks = wavefold::registerPasses;
  return Info;
}

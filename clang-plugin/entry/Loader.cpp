// What -fplugin loads. The plugin itself brings Clang's library along, which aborts a process that has
// its own copy of Clang, as one that uses hipRTC does. So this looks first.
#include "backend-passes/entry/Host.h"

#include <filesystem>

__attribute__((constructor)) static void loadPlugin() {
  if (!wavefold::acceptHost())
    return;
  if (!dlsym(RTLD_DEFAULT, "_ZTVN5clang15PluginASTActionE")) {
    std::fprintf(stderr,
                 "warning: wavefold: this program cannot load a Clang plugin. For hipRTC, use "
                 "--config=PREFIX/share/wavefold/hiprtc-%d.cfg\n",
                 LLVM_VERSION_MAJOR);
    return;
  }
  Dl_info Self;
  dladdr(reinterpret_cast<void *>(loadPlugin), &Self);
  std::filesystem::path Plugin = std::filesystem::canonical(Self.dli_fname);
  Plugin.replace_filename("wavefold-plugin-" + std::to_string(LLVM_VERSION_MAJOR) + ".so");
  if (dlopen(Plugin.c_str(), RTLD_LAZY | RTLD_GLOBAL))
    return;
  std::fprintf(stderr, "error: wavefold: %s\n", dlerror());
  std::_Exit(EXIT_FAILURE);
}

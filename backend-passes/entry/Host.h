// Whether the program that has loaded a module is built on the module's LLVM. If not, the module would
// register with its own copy of LLVM, and do nothing. This calls nothing in LLVM's C++ API.
#pragma once

#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace wavefold {

/// The library through which hipRTC compiles, or null in any other program.
inline const char *runtimeCompiler() {
  const char *Path = nullptr;
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Found) {
        if (std::strstr(Library->dlpi_name, "/libamd_comgr."))
          *static_cast<const char **>(Found) = Library->dlpi_name;
        return 0;
      },
      static_cast<void *>(&Path));
  return Path;
}

/// With another LLVM this prints an error. It then ends a compiler, but not a program that uses hipRTC.
inline bool acceptHost() {
  const char *Library = runtimeCompiler();
  // A direct call would bind to the LLVM that the module was linked with.
  auto *GetVersion = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
      dlsym(dlopen(Library, RTLD_LAZY), "LLVMGetVersion"));
  unsigned Major = LLVM_VERSION_MAJOR, Minor = 0, Patch = 0;
  if (GetVersion)
    GetVersion(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR)
    return true;
  std::fprintf(stderr,
               "error: wavefold: this module was built for LLVM %d, but this program is LLVM %u; "
               "load wavefold-clang-%u.so or wavefold-llvm-%u.so (`WAVEFOLD_LLVM_ROOT=<its prefix> "
               "scripts/build.sh %u` makes them)\n",
               LLVM_VERSION_MAJOR, Major, Major, Major, Major);
  if (!Library)
    std::_Exit(EXIT_FAILURE);
  return false;
}

/// What acceptHost said when this module was loaded.
inline bool HostIsAccepted;

} // namespace wavefold

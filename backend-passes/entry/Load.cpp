// What happens when a program loads either module.
#include "backend-passes/pipeline/CodeGenHooks.h"
#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

/// A module for another LLVM can load, register with its own copy of LLVM, and do nothing.
/// This runs before the module's other initialisers, and calls nothing in LLVM's C++ API.
__attribute__((constructor(101))) static void checkHostVersion() {
  // A direct call would bind to the LLVM that the module was linked with.
  auto *GetVersion = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
      dlsym(dlopen(nullptr, RTLD_LAZY), "LLVMGetVersion"));
  unsigned Major = LLVM_VERSION_MAJOR, Minor = 0, Patch = 0;
  if (GetVersion)
    GetVersion(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "error: wavefold: this module was built for LLVM %d, but this program is LLVM %u; "
               "load wavefold-clang-%u.so or wavefold-llvm-%u.so (`WAVEFOLD_LLVM_ROOT=<its prefix> "
               "scripts/build.sh %u` makes them)\n",
               LLVM_VERSION_MAJOR, Major, Major, Major, Major);
  std::_Exit(EXIT_FAILURE);
}

// `llc -load` and Clang with IR input call no entry point, so loading has to be enough.
__attribute__((constructor)) static void installHooks() { wavefold::installCodeGenHooks(); }

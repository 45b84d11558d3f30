// What happens when a program loads a module with the passes.
#include "backend-passes/entry/Host.h"
#include "backend-passes/pipeline/CodeGenHooks.h"

// This runs before the module's other initialisers.
__attribute__((constructor(101))) static void checkHost() {
  wavefold::HostIsAccepted = wavefold::acceptHost();
}

// `llc -load` and Clang with IR input call no entry point, so loading has to be enough.
__attribute__((constructor)) static void installHooks() {
  if (wavefold::HostIsAccepted)
    wavefold::installCodeGenHooks();
}

// A weak definition of every function of HIP's runtime, so that any program starts. The linker takes the
// real one where there is one.
#include "executor/runtime/Device.h"

#include <dlfcn.h>

namespace wavefold::runtime {

[[noreturn]] static void stopAsLacking(const char *Name) {
  Device::get()->stop(CannotRun,
                      llvm::Twine("the program calls ") + Name + ", which is not supported");
}

/// hipRTC's functions were once the runtime's, and must not hide those of its own library. None has more
/// than eight arguments, and all are words.
template <class... Words> static long passOn(const char *Name, Words... Arguments) {
  if (void *Real = dlsym(RTLD_NEXT, Name))
    return reinterpret_cast<long (*)(Words...)>(Real)(Arguments...);
  stopAsLacking(Name);
}

#define WEAK_EXPORT extern "C" __attribute__((weak, visibility("default")))
#define HIP_FUNCTION(Name)                                                                         \
  WEAK_EXPORT void Name() { stopAsLacking(#Name); }
#define HIPRTC_FUNCTION(Name)                                                                      \
  WEAK_EXPORT long Name(long A, long B, long C, long D, long E, long F, long G, long H) {          \
    return passOn(#Name, A, B, C, D, E, F, G, H);                                                  \
  }
#include "HipFunctions.inc"

} // namespace wavefold::runtime

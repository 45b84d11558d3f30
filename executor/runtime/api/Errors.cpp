// The last error, the names of errors, and the runtime's version.
#include "executor/runtime/api/Api.h"

#include <link.h>

using namespace llvm;

namespace wavefold::runtime {
namespace {

thread_local Status LastError = Success;

struct Description {
  Status Code;
  const char *Name, *Meaning;
};

const Description &describe(Status Code) {
  static const Description Known[] = {
      {Success, "hipSuccess", "no error"},
      {InvalidValue, "hipErrorInvalidValue", "invalid argument"},
      {OutOfMemory, "hipErrorOutOfMemory", "out of memory"},
      {InvalidConfiguration, "hipErrorInvalidConfiguration", "invalid configuration argument"},
      {InvalidPitchValue, "hipErrorInvalidPitchValue", "invalid pitch argument"},
      {InvalidSymbol, "hipErrorInvalidSymbol", "invalid device symbol"},
      {InvalidDeviceFunction, "hipErrorInvalidDeviceFunction", "invalid device function"},
      {InvalidDevice, "hipErrorInvalidDevice", "invalid device ordinal"},
      {UnsupportedLimit, "hipErrorUnsupportedLimit", "unsupported limit"},
      {InvalidHandle, "hipErrorInvalidHandle", "invalid resource handle"},
      {HostMemoryAlreadyRegistered, "hipErrorHostMemoryAlreadyRegistered", "already registered"},
      {HostMemoryNotRegistered, "hipErrorHostMemoryNotRegistered", "not registered"},
  };
  static const Description Unknown = {Success, "hipErrorUnknown", "unknown error"};
  const auto *Found = find_if(Known, [&](const Description &Each) { return Each.Code == Code; });
  return Found == std::end(Known) ? Unknown : *Found;
}

} // namespace

Status fail(Status Reason) { return LastError = Reason; }

unsigned hipMajor() {
  for (const link_map *Object = _r_debug.r_map; Object; Object = Object->l_next) {
    const ElfW(Dyn) *Strings = Object->l_ld;
    while (Strings && Strings->d_tag != DT_STRTAB)
      ++Strings;
    for (const ElfW(Dyn) *Entry = Object->l_ld; Entry && Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == DT_NEEDED)
        if (StringRef Name = bit_cast<const char *>(Strings->d_un.d_ptr) + Entry->d_un.d_val;
            Name.consume_front("libamdhip64.so."))
          return Name.front() - '0';
  }
  return 7;
}

HIP_EXPORT Status hipGetLastError() { return std::exchange(LastError, Success); }
HIP_EXPORT Status hipExtGetLastError() { return hipGetLastError(); }
HIP_EXPORT Status hipPeekAtLastError() { return LastError; }
HIP_EXPORT const char *hipGetErrorName(Status Code) { return describe(Code).Name; }
HIP_EXPORT const char *hipGetErrorString(Status Code) { return describe(Code).Meaning; }

HIP_EXPORT Status hipRuntimeGetVersion(int *Version) {
  return storeResult(Version, hipMajor() * 10'000'000);
}
HIP_EXPORT Status hipDriverGetVersion(int *Version) { return hipRuntimeGetVersion(Version); }

} // namespace wavefold::runtime

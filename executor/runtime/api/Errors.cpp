// The last error, the names of errors, and the runtime's version.
#include "executor/runtime/api/Api.h"

#include <link.h>

using namespace llvm;

namespace wavefold::runtime {
namespace {

/// The last that was an error, and the last of all.
thread_local Status LastError = Success, LastStatus = Success;

struct Description {
  std::string Name, Meaning;
};

const Description &describe(Status Code) {
  static const auto *Known = [] {
    auto *All = new std::map<Status, Description>{{Success, {"hipSuccess", "no error"}}};
    auto Add = [&](Status Which, StringRef Name) {
      std::string Words = convertToSnakeFromCamelCase(Name);
      std::replace(Words.begin(), Words.end(), '_', ' ');
      (*All)[Which] = {"hipError" + Name.str(), Words};
    };
#define HIP_ERROR(Name, Number) Add(Name, #Name);
#include "executor/runtime/api/Errors.def"
    (*All)[InvalidValue].Meaning = "invalid argument";
    return All;
  }();
  return Known->at(Known->count(Code) ? Code : Unknown);
}

} // namespace

Answer::Answer(Status Code) : Code(Code) {
  LastStatus = Code;
  if (Code != Success)
    LastError = Code;
}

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
HIP_EXPORT Status hipExtGetLastError() { return std::exchange(LastStatus, Success); }
HIP_EXPORT Status hipPeekAtLastError() { return LastError; }
HIP_EXPORT const char *hipGetErrorName(Status Code) { return describe(Code).Name.c_str(); }
HIP_EXPORT const char *hipGetErrorString(Status Code) { return describe(Code).Meaning.c_str(); }
HIP_EXPORT Answer hipDrvGetErrorName(Status Code, const char **Name) {
  return storeResult(Name, hipGetErrorName(Code));
}
HIP_EXPORT Answer hipDrvGetErrorString(Status Code, const char **Meaning) {
  return storeResult(Meaning, hipGetErrorString(Code));
}

HIP_EXPORT Answer hipRuntimeGetVersion(int *Version) {
  return storeResult(Version, hipMajor() * 10'000'000);
}
HIP_EXPORT Answer hipDriverGetVersion(int *Version) { return hipRuntimeGetVersion(Version); }

} // namespace wavefold::runtime

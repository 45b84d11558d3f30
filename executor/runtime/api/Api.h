// What the functions of HIP's runtime share. They are declared here by their ABI, so that no HIP
// headers are needed and one library serves HIP 5 to 7.
#pragma once

#include "executor/runtime/Device.h"

#define HIP_EXPORT extern "C" __attribute__((visibility("default")))

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HIP_ALIAS(Second, Name) HIP_EXPORT decltype(Name) Second __attribute__((alias(#Name)))
/// Gives a function the second name that -fgpu-default-stream=per-thread makes programs call.
#define HIP_PER_THREAD(Name) HIP_ALIAS(Name##_spt, Name)

namespace wavefold::runtime {

/// hipError_t
enum Status : int {
  Success = 0,
#define HIP_ERROR(Name, Number) Name = (Number),
#include "executor/runtime/api/Errors.def"
};

/// What an exported call returns. Making one keeps the status for hipGetLastError and its like.
struct Answer {
  Answer(Status Code);
  Status Code;
};
// It is returned as the int that it holds.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif

inline Status require(bool Holds, Status Otherwise = InvalidValue) {
  return Holds ? Success : Otherwise;
}

/// Answers through a pointer of the caller's.
template <class T, class U> Status storeResult(T *Place, U Value) {
  if (Place)
    *Place = Value;
  return require(Place);
}

/// Widths are in bytes.
struct Extent {
  size_t Width, Height, Depth;
};
struct PitchedPointer {
  void *Start;
  size_t Pitch, Width, Height;
};

/// Only the thing itself knows where it ends.
inline llvm::StringRef bytesFrom(const void *Start) {
  return {static_cast<const char *>(Start), 1ull << 40};
}

Status checkOrdinal(int Ordinal);

constexpr unsigned ThreadsPerMultiprocessor = 2048;
unsigned multiprocessorCount(Device &Gpu);

/// 5, 6 or 7, by the libamdhip64 that the program was linked with.
unsigned hipMajor();

} // namespace wavefold::runtime

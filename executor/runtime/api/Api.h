// What the functions of HIP's runtime share. They are declared here by their ABI, so that no HIP
// headers are needed and one library serves HIP 5 to 7.
#pragma once

#include "executor/runtime/Device.h"

#define HIP_EXPORT extern "C" __attribute__((visibility("default")))

/// Gives a function the second name that -fgpu-default-stream=per-thread makes programs call.
#define HIP_PER_THREAD(Name) HIP_EXPORT decltype(Name) Name##_spt __attribute__((alias(#Name)))

namespace wavefold::runtime {

/// hipError_t
enum Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidSymbol = 13,
  InvalidDeviceFunction = 98,
  InvalidDevice = 101,
  UnsupportedLimit = 215,
  InvalidHandle = 400,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
};

/// Keeps an error for hipGetLastError.
Status fail(Status Reason);
inline Status require(bool Holds, Status Otherwise = InvalidValue) {
  return Holds ? Success : fail(Otherwise);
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

struct Stream;
struct Event;
/// Work is done as it is issued, so a stream has only to exist.
Status checkStream(const Stream *Queue);
Status record(Event *Mark);

constexpr unsigned ThreadsPerMultiprocessor = 2048;
unsigned multiprocessorCount(Device &Gpu);

/// 5, 6 or 7, by the libamdhip64 that the program was linked with.
unsigned hipMajor();

} // namespace wavefold::runtime

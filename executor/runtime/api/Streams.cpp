// Streams and events. All work is done in the order of the calls, which every stream allows.
#include "executor/runtime/api/Api.h"

#include <chrono>
#include <set>

namespace wavefold::runtime {

struct Stream {
  unsigned Flags;
  int Priority;
};

struct Event {
  bool IsTimed;
  std::optional<std::chrono::steady_clock::time_point> Time;
};

namespace {

constexpr unsigned DisableTiming = 2;

template <class T> std::set<const T *> &live() {
  static auto *Handles = new std::set<const T *>;
  return *Handles;
}

template <class T> Status create(T **Handle, T Value) {
  auto Gpu = Device::get();
  if (Handle)
    live<T>().insert(*Handle = new T(Value));
  return require(Handle);
}

template <class T> Status check(const T *Handle) {
  auto Gpu = Device::get();
  return require(live<T>().count(Handle), InvalidHandle);
}

template <class T> Status destroy(T *Handle) {
  auto Gpu = Device::get();
  if (!live<T>().erase(Handle))
    return fail(InvalidHandle);
  delete Handle;
  return Success;
}

/// The null stream, hipStreamLegacy and hipStreamPerThread.
bool isBuiltIn(const Stream *Queue) { return reinterpret_cast<uintptr_t>(Queue) <= 2; }

} // namespace

Status checkStream(const Stream *Queue) { return isBuiltIn(Queue) ? Success : check(Queue); }

Status record(Event *Mark) {
  if (Status Failure = check(Mark))
    return Failure;
  Mark->Time = std::chrono::steady_clock::now();
  return Success;
}

HIP_EXPORT Status hipStreamCreateWithPriority(Stream **Queue, unsigned Flags, int Priority) {
  return create(Queue, {Flags, std::clamp(Priority, -1, 1)});
}
HIP_EXPORT Status hipStreamCreateWithFlags(Stream **Queue, unsigned Flags) {
  return create(Queue, {Flags, 0});
}
HIP_EXPORT Status hipStreamCreate(Stream **Queue) { return create(Queue, {0, 0}); }
HIP_EXPORT Status hipStreamDestroy(Stream *Queue) { return destroy(Queue); }
HIP_EXPORT Status hipStreamSynchronize(Stream *Queue) { return checkStream(Queue); }
HIP_EXPORT Status hipStreamQuery(Stream *Queue) { return checkStream(Queue); }

HIP_EXPORT Status hipStreamGetFlags(Stream *Queue, unsigned *Flags) {
  return checkStream(Queue) ? InvalidHandle
                            : storeResult(Flags, isBuiltIn(Queue) ? 0 : Queue->Flags);
}
HIP_EXPORT Status hipStreamGetPriority(Stream *Queue, int *Priority) {
  return checkStream(Queue) ? InvalidHandle
                            : storeResult(Priority, isBuiltIn(Queue) ? 0 : Queue->Priority);
}
HIP_EXPORT Status hipDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  if (Least)
    *Least = 1;
  if (Greatest)
    *Greatest = -1;
  return Success;
}
HIP_EXPORT int hipGetStreamDeviceId(Stream *Queue) { return checkStream(Queue) ? -1 : 0; }
HIP_EXPORT Status hipStreamGetDevice(Stream *Queue, int *Ordinal) {
  return checkStream(Queue) ? InvalidHandle : storeResult(Ordinal, 0);
}
/// There is no call that starts a capture.
HIP_EXPORT Status hipStreamIsCapturing(Stream *Queue, int *State) {
  return checkStream(Queue) ? InvalidHandle : storeResult(State, 0);
}
HIP_EXPORT Status hipStreamWaitEvent(Stream *Queue, Event *Mark, unsigned) {
  return checkStream(Queue) ? InvalidHandle : check(Mark);
}

HIP_EXPORT Status hipLaunchHostFunc(Stream *Queue, void (*Function)(void *), void *Data) {
  if (checkStream(Queue))
    return InvalidHandle;
  if (Function)
    Function(Data);
  return require(Function);
}
HIP_EXPORT Status hipStreamAddCallback(Stream *Queue, void (*Function)(Stream *, Status, void *),
                                       void *Data, unsigned) {
  if (checkStream(Queue))
    return InvalidHandle;
  if (Function)
    Function(Queue, Success, Data);
  return require(Function);
}

HIP_EXPORT Status hipEventCreateWithFlags(Event **Mark, unsigned Flags) {
  return create(Mark, {!(Flags & DisableTiming), std::nullopt});
}
HIP_EXPORT Status hipEventCreate(Event **Mark) { return hipEventCreateWithFlags(Mark, 0); }
HIP_EXPORT Status hipEventDestroy(Event *Mark) { return destroy(Mark); }
HIP_EXPORT Status hipEventSynchronize(Event *Mark) { return check(Mark); }
HIP_EXPORT Status hipEventQuery(Event *Mark) { return check(Mark); }
HIP_EXPORT Status hipEventRecord(Event *Mark, Stream *Queue) {
  return checkStream(Queue) ? InvalidHandle : record(Mark);
}
HIP_EXPORT Status hipEventRecordWithFlags(Event *Mark, Stream *Queue, unsigned) {
  return hipEventRecord(Mark, Queue);
}

HIP_EXPORT Status hipEventElapsedTime(float *Milliseconds, Event *Start, Event *Stop) {
  for (Event *Mark : {Start, Stop})
    if (check(Mark) || !Mark->IsTimed || !Mark->Time)
      return fail(InvalidHandle);
  std::chrono::duration<float, std::milli> Elapsed = *Stop->Time - *Start->Time;
  return storeResult(Milliseconds, Elapsed.count());
}

HIP_PER_THREAD(hipStreamSynchronize);
HIP_PER_THREAD(hipStreamQuery);
HIP_PER_THREAD(hipStreamGetFlags);
HIP_PER_THREAD(hipStreamGetPriority);
HIP_PER_THREAD(hipStreamIsCapturing);
HIP_PER_THREAD(hipStreamWaitEvent);
HIP_PER_THREAD(hipLaunchHostFunc);
HIP_PER_THREAD(hipStreamAddCallback);
HIP_PER_THREAD(hipEventRecord);

} // namespace wavefold::runtime

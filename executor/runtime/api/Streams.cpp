#include "executor/runtime/api/Streams.h"

#include "executor/runtime/api/Handles.h"

#include <chrono>

namespace wavefold::runtime {

/// The stream that began it owns it. Others join it by waiting for one of its events.
struct Capture {
  Graph Made;
  bool IsSpoilt = false;
};

struct Stream {
  unsigned Flags;
  int Priority;
  std::shared_ptr<Capture> Begun = nullptr;
  std::weak_ptr<Capture> Joined = {};
};

struct Event {
  bool IsTimed;
  std::optional<std::chrono::steady_clock::time_point> Time;
  std::weak_ptr<Capture> RecordedIn = {};
};

namespace {

constexpr unsigned DisableTiming = 2;

Status check(const Event *Mark) { return require(isLive(Mark), InvalidHandle); }

/// The null stream, hipStreamLegacy and hipStreamPerThread.
bool isBuiltIn(const Stream *Queue) { return reinterpret_cast<uintptr_t>(Queue) <= 2; }

/// Null for a stream that cannot capture.
Stream *capturerFor(Stream *Queue) {
  // Launches may outlast a thread's destructors.
  thread_local Stream *PerThread = new Stream{0, 0};
  return reinterpret_cast<uintptr_t>(Queue) == 2 ? PerThread : isLive(Queue) ? Queue : nullptr;
}

std::shared_ptr<Capture> captureOf(Stream *Queue) {
  auto Gpu = Device::get();
  Stream *Own = capturerFor(Queue);
  return Own ? Own->Joined.lock() : nullptr;
}

Status waitFor(Stream *Queue) {
  std::shared_ptr<Capture> Active = captureOf(Queue);
  if (Active)
    Active->IsSpoilt = true;
  return Active ? StreamCaptureUnsupported : checkStream(Queue);
}

} // namespace

Status checkStream(const Stream *Queue) {
  return require(isBuiltIn(Queue) || isLive(Queue), InvalidHandle);
}

bool isCapturing(Stream *Queue) { return captureOf(Queue) != nullptr; }

Status enqueue(Stream *Queue, Work Next) {
  std::shared_ptr<Capture> Active = captureOf(Queue);
  if (!Active)
    return checkStream(Queue) ? InvalidHandle : Next();
  auto Gpu = Device::get();
  Active->Made.Nodes.push_back(std::move(Next));
  return require(!Active->IsSpoilt, StreamCaptureInvalidated);
}

Status record(Event *Mark, Stream *Queue) {
  if (checkStream(Queue) || check(Mark))
    return InvalidHandle;
  Mark->Time = std::chrono::steady_clock::now();
  Mark->RecordedIn = captureOf(Queue);
  return Success;
}

HIP_EXPORT Answer hipStreamCreateWithPriority(Stream **Queue, unsigned Flags, int Priority) {
  return create(Queue, {Flags, std::clamp(Priority, -1, 1)});
}
HIP_EXPORT Answer hipStreamCreateWithFlags(Stream **Queue, unsigned Flags) {
  return create(Queue, {Flags, 0});
}
HIP_EXPORT Answer hipStreamCreate(Stream **Queue) { return create(Queue, {0, 0}); }
HIP_EXPORT Answer hipStreamDestroy(Stream *Queue) { return destroy(Queue); }
HIP_EXPORT Answer hipStreamSynchronize(Stream *Queue) { return waitFor(Queue); }
HIP_EXPORT Answer hipStreamQuery(Stream *Queue) { return waitFor(Queue); }

HIP_EXPORT Answer hipStreamGetFlags(Stream *Queue, unsigned *Flags) {
  return checkStream(Queue) ? InvalidHandle
                            : storeResult(Flags, isBuiltIn(Queue) ? 0 : Queue->Flags);
}
HIP_EXPORT Answer hipStreamGetPriority(Stream *Queue, int *Priority) {
  return checkStream(Queue) ? InvalidHandle
                            : storeResult(Priority, isBuiltIn(Queue) ? 0 : Queue->Priority);
}
HIP_EXPORT Answer hipDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  if (Least)
    *Least = 1;
  if (Greatest)
    *Greatest = -1;
  return Success;
}
HIP_EXPORT int hipGetStreamDeviceId(Stream *Queue) { return checkStream(Queue) ? -1 : 0; }
HIP_EXPORT Answer hipStreamGetDevice(Stream *Queue, int *Ordinal) {
  return checkStream(Queue) ? InvalidHandle : storeResult(Ordinal, 0);
}
HIP_EXPORT Answer hipStreamWaitEvent(Stream *Queue, Event *Mark, unsigned) {
  auto Gpu = Device::get();
  if (checkStream(Queue) || check(Mark))
    return InvalidHandle;
  if (Stream *Own = capturerFor(Queue); Own && Own->Joined.expired())
    Own->Joined = Mark->RecordedIn;
  return Success;
}

HIP_EXPORT Answer hipStreamBeginCapture(Stream *Queue, int) {
  auto Gpu = Device::get();
  Stream *Own = capturerFor(Queue);
  if (!Own)
    return isBuiltIn(Queue) ? StreamCaptureUnsupported : InvalidHandle;
  if (!Own->Joined.expired())
    return IllegalState;
  Own->Joined = Own->Begun = std::make_shared<Capture>();
  return Success;
}
HIP_EXPORT Answer hipStreamEndCapture(Stream *Queue, Graph **Result) {
  auto Gpu = Device::get();
  Stream *Own = capturerFor(Queue);
  if (!Own || !Own->Begun)
    return isCapturing(Queue) ? StreamCaptureUnmatched : IllegalState;
  std::shared_ptr<Capture> Ended = std::move(Own->Begun);
  if (Status Failure = storeResult(Result, nullptr))
    return Failure;
  return Ended->IsSpoilt ? StreamCaptureInvalidated : create(Result, std::move(Ended->Made));
}
HIP_EXPORT Answer hipStreamIsCapturing(Stream *Queue, int *State) {
  std::shared_ptr<Capture> Active = captureOf(Queue);
  return checkStream(Queue) ? InvalidHandle : storeResult(State, Active ? 1 + Active->IsSpoilt : 0);
}

HIP_EXPORT Answer hipLaunchHostFunc(Stream *Queue, void (*Function)(void *), void *Data) {
  return !Function ? InvalidValue : enqueue(Queue, [=] { return Function(Data), Success; });
}
HIP_EXPORT Answer hipStreamAddCallback(Stream *Queue, void (*Function)(Stream *, Status, void *),
                                       void *Data, unsigned) {
  return !Function ? InvalidValue
                   : enqueue(Queue, [=] { return Function(Queue, Success, Data), Success; });
}

HIP_EXPORT Answer hipEventCreateWithFlags(Event **Mark, unsigned Flags) {
  return create(Mark, {!(Flags & DisableTiming), std::nullopt});
}
HIP_EXPORT Answer hipEventCreate(Event **Mark) { return hipEventCreateWithFlags(Mark, 0); }
HIP_EXPORT Answer hipEventDestroy(Event *Mark) { return destroy(Mark); }
HIP_EXPORT Answer hipEventSynchronize(Event *Mark) { return check(Mark); }
HIP_EXPORT Answer hipEventQuery(Event *Mark) { return check(Mark); }
HIP_EXPORT Answer hipEventRecord(Event *Mark, Stream *Queue) { return record(Mark, Queue); }
HIP_EXPORT Answer hipEventRecordWithFlags(Event *Mark, Stream *Queue, unsigned) {
  return hipEventRecord(Mark, Queue);
}

HIP_EXPORT Answer hipEventElapsedTime(float *Milliseconds, Event *Start, Event *Stop) {
  for (Event *Mark : {Start, Stop})
    if (check(Mark) || !Mark->IsTimed || !Mark->Time)
      return InvalidHandle;
  std::chrono::duration<float, std::milli> Elapsed = *Stop->Time - *Start->Time;
  return storeResult(Milliseconds, Elapsed.count());
}

HIP_PER_THREAD(hipStreamSynchronize);
HIP_PER_THREAD(hipStreamQuery);
HIP_PER_THREAD(hipStreamGetFlags);
HIP_PER_THREAD(hipStreamGetPriority);
HIP_PER_THREAD(hipStreamBeginCapture);
HIP_PER_THREAD(hipStreamEndCapture);
HIP_PER_THREAD(hipStreamIsCapturing);
HIP_PER_THREAD(hipStreamWaitEvent);
HIP_PER_THREAD(hipLaunchHostFunc);
HIP_PER_THREAD(hipStreamAddCallback);
HIP_PER_THREAD(hipEventRecord);

} // namespace wavefold::runtime

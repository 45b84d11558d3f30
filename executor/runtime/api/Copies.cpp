#include "executor/runtime/api/Copies.h"

#include "executor/runtime/api/Streams.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

bool isAllocated(Device &Gpu, const void *Start) {
  return Gpu.Memory.regionAt(reinterpret_cast<uint64_t>(Start));
}

/// Memory outside the allocations is taken for the host's, unless it must be the device's.
bool isValid(Device &Gpu, const void *Start, size_t Size, bool OnDevice) {
  auto Address = reinterpret_cast<uint64_t>(Start);
  if (const executor::Region *Owner = Gpu.Memory.regionAt(Address))
    return Owner->holds(Address, Size);
  // A real runtime may have given the address out again, or take it for the host's and crash.
  if (Gpu.Memory.isRetired(Address))
    Gpu.report(FoundFault, "a copy or a fill starts " + Gpu.Memory.describe(Address));
  return Start && !OnDevice && !Gpu.Memory.isRetired(Address);
}

template <class T> Status fill(void *Start, T Value, size_t Count, Stream *Queue = nullptr) {
  return enqueue(Queue, [=] {
    auto Gpu = Device::get();
    if (Count != 0 && !isValid(*Gpu, Start, SaturatingMultiply(Count, sizeof Value), true))
      return InvalidValue;
    std::fill_n(static_cast<T *>(Start), Count, Value);
    return Success;
  });
}

Status copy(void *To, const void *From, size_t Size, Direction Way, Stream *Queue = nullptr) {
  return enqueue(Queue, [=] { return copyNow(To, From, Size, Way); });
}

struct Position {
  size_t X = 0, Y = 0, Z = 0;
};

char *rowOf(const PitchedPointer &Box, Position Corner, size_t Y, size_t Z) {
  return static_cast<char *>(Box.Start) + ((Corner.Z + Z) * Box.Height + Corner.Y + Y) * Box.Pitch +
         Corner.X;
}

Status forEachRow(Extent Size, function_ref<Status(size_t Y, size_t Z)> Visit) {
  for (size_t Z = 0; Z < Size.Depth; ++Z)
    for (size_t Y = 0; Y < Size.Height; ++Y)
      if (Status Failure = Visit(Y, Z))
        return Failure;
  return Success;
}

/// hipMemcpy3DParms. There is no call that makes an array.
struct BoxCopy {
  void *FromArray;
  Position FromCorner;
  PitchedPointer From;
  void *ToArray;
  Position ToCorner;
  PitchedPointer To;
  Extent Size;
  Direction Way;
};

/// Empty if the host's address stands for no variable.
MutableArrayRef<uint8_t> variableAt(const void *Handle) {
  auto Gpu = Device::get();
  if (auto Managed = Gpu->Allocations.find(Handle);
      Managed != Gpu->Allocations.end() && Managed->second.Kind == Allocation::Managed) {
    const executor::Region &Owner = *Gpu->Memory.regionAt(reinterpret_cast<uint64_t>(Handle));
    return {Owner.Bytes, Owner.Size};
  }
  auto Found = Gpu->Variables.find(Handle);
  if (Found == Gpu->Variables.end())
    return {};
  Module &Owner = Gpu->load(*Found->second.Owner);
  executor::Symbol Place = Owner.Code.symbols().lookup(Found->second.Name);
  return {Owner.Image + Place.Offset, Place.Size};
}

Status withVariable(const void *Handle, size_t Offset, size_t Size,
                    function_ref<Status(void *)> Use) {
  MutableArrayRef<uint8_t> Bytes = variableAt(Handle);
  if (Bytes.empty())
    return InvalidSymbol;
  return SaturatingAdd(Offset, Size) > Bytes.size() ? InvalidValue : Use(Bytes.data() + Offset);
}

} // namespace

Status copyNow(void *To, const void *From, size_t Size, Direction Way) {
  auto Gpu = Device::get();
  if (Size == 0)
    return Success;
  if (Way > AnyWay && Way != WithoutCUs)
    return InvalidMemcpyDirection;
  if (!isValid(*Gpu, To, Size, Way == HostToDevice) ||
      !isValid(*Gpu, From, Size, Way == DeviceToHost) ||
      (Way != HostToHost && Way != AnyWay && !isAllocated(*Gpu, To) && !isAllocated(*Gpu, From)))
    return InvalidValue;
  std::memmove(To, From, Size);
  return Success;
}

HIP_EXPORT Answer hipMemcpy(void *To, const void *From, size_t Size, Direction Way) {
  return copy(To, From, Size, Way);
}
HIP_EXPORT Answer hipMemcpyAsync(void *To, const void *From, size_t Size, Direction Way,
                                 Stream *Queue) {
  return copy(To, From, Size, Way, Queue);
}
HIP_EXPORT Answer hipMemcpyWithStream(void *To, const void *From, size_t Size, Direction Way,
                                      Stream *Queue) {
  return copy(To, From, Size, Way, Queue);
}
HIP_EXPORT Answer hipMemcpyPeerAsync(void *To, int ToOrdinal, const void *From, int FromOrdinal,
                                     size_t Size, Stream *Queue) {
  return checkOrdinal(ToOrdinal | FromOrdinal) ? InvalidDevice
                                               : copy(To, From, Size, DeviceToDevice, Queue);
}
HIP_EXPORT Answer hipMemcpyPeer(void *To, int ToOrdinal, const void *From, int FromOrdinal,
                                size_t Size) {
  return hipMemcpyPeerAsync(To, ToOrdinal, From, FromOrdinal, Size, nullptr);
}

#define DIRECTED_COPY(Name, Way)                                                                   \
  HIP_EXPORT Answer Name(void *To, const void *From, size_t Size) {                                \
    return copy(To, From, Size, Way);                                                              \
  }                                                                                                \
  HIP_EXPORT Answer Name##Async(void *To, const void *From, size_t Size, Stream *Queue) {          \
    return copy(To, From, Size, Way, Queue);                                                       \
  }
DIRECTED_COPY(hipMemcpyHtoD, HostToDevice)
DIRECTED_COPY(hipMemcpyDtoH, DeviceToHost)
DIRECTED_COPY(hipMemcpyDtoD, DeviceToDevice)

HIP_EXPORT Answer hipMemcpy3DAsync(const BoxCopy *Job, Stream *Queue) {
  if (!Job || Job->FromArray || Job->ToArray)
    return InvalidValue;
  if (Job->Size.Width > std::min(Job->To.Pitch, Job->From.Pitch))
    return InvalidPitchValue;
  return forEachRow(Job->Size, [&](size_t Y, size_t Z) {
    return copy(rowOf(Job->To, Job->ToCorner, Y, Z), rowOf(Job->From, Job->FromCorner, Y, Z),
                Job->Size.Width, Job->Way, Queue);
  });
}
HIP_EXPORT Answer hipMemcpy3D(const BoxCopy *Job) { return hipMemcpy3DAsync(Job, nullptr); }
HIP_EXPORT Answer hipMemcpy2DAsync(void *To, size_t ToPitch, void *From, size_t FromPitch,
                                   size_t Width, size_t Height, Direction Way, Stream *Queue) {
  BoxCopy Job = {nullptr,
                 {},
                 {From, FromPitch, Width, Height},
                 nullptr,
                 {},
                 {To, ToPitch, Width, Height},
                 {Width, Height, 1},
                 Way};
  return hipMemcpy3DAsync(&Job, Queue);
}
HIP_EXPORT Answer hipMemcpy2D(void *To, size_t ToPitch, void *From, size_t FromPitch, size_t Width,
                              size_t Height, Direction Way) {
  return hipMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, Way, nullptr);
}

#define FILL(Name, Given, Element)                                                                 \
  HIP_EXPORT Answer Name(void *Start, Given Value, size_t Count) {                                 \
    return fill<Element>(Start, Value, Count);                                                     \
  }                                                                                                \
  HIP_EXPORT Answer Name##Async(void *Start, Given Value, size_t Count, Stream *Queue) {           \
    return fill<Element>(Start, Value, Count, Queue);                                              \
  }
FILL(hipMemset, int, uint8_t)
FILL(hipMemsetD8, uint8_t, uint8_t)
FILL(hipMemsetD16, uint16_t, uint16_t)
FILL(hipMemsetD32, int, uint32_t)

HIP_EXPORT Answer hipMemset3DAsync(PitchedPointer Box, int Value, Extent Size, Stream *Queue) {
  return forEachRow(Size, [&](size_t Y, size_t Z) {
    return fill<uint8_t>(rowOf(Box, {}, Y, Z), Value, Size.Width, Queue);
  });
}
HIP_EXPORT Answer hipMemset3D(PitchedPointer Box, int Value, Extent Size) {
  return hipMemset3DAsync(Box, Value, Size, nullptr);
}
HIP_EXPORT Answer hipMemset2DAsync(void *Start, size_t Pitch, int Value, size_t Width,
                                   size_t Height, Stream *Queue) {
  return hipMemset3DAsync({Start, Pitch, Width, Height}, Value, {Width, Height, 1}, Queue);
}
HIP_EXPORT Answer hipMemset2D(void *Start, size_t Pitch, int Value, size_t Width, size_t Height) {
  return hipMemset2DAsync(Start, Pitch, Value, Width, Height, nullptr);
}

HIP_EXPORT Answer hipGetSymbolAddress(void **Result, const void *Handle) {
  return withVariable(Handle, 0, 0, [&](void *Start) { return storeResult(Result, Start); });
}
HIP_EXPORT Answer hipGetSymbolSize(size_t *Size, const void *Handle) {
  return withVariable(Handle, 0, 0,
                      [&](void *) { return storeResult(Size, variableAt(Handle).size()); });
}
HIP_EXPORT Answer hipMemcpyToSymbolAsync(const void *Handle, const void *From, size_t Size,
                                         size_t Offset, Direction Way, Stream *Queue) {
  if (Way == HostToHost || Way == DeviceToHost)
    return InvalidMemcpyDirection;
  return withVariable(Handle, Offset, Size,
                      [&](void *To) { return copy(To, From, Size, Way, Queue); });
}
HIP_EXPORT Answer hipMemcpyToSymbol(const void *Handle, const void *From, size_t Size,
                                    size_t Offset, Direction Way) {
  return hipMemcpyToSymbolAsync(Handle, From, Size, Offset, Way, nullptr);
}
HIP_EXPORT Answer hipMemcpyFromSymbolAsync(void *To, const void *Handle, size_t Size, size_t Offset,
                                           Direction Way, Stream *Queue) {
  if (Way == HostToHost || Way == HostToDevice)
    return InvalidMemcpyDirection;
  return withVariable(Handle, Offset, Size,
                      [&](void *From) { return copy(To, From, Size, Way, Queue); });
}
HIP_EXPORT Answer hipMemcpyFromSymbol(void *To, const void *Handle, size_t Size, size_t Offset,
                                      Direction Way) {
  return hipMemcpyFromSymbolAsync(To, Handle, Size, Offset, Way, nullptr);
}

HIP_PER_THREAD(hipMemcpy);
HIP_PER_THREAD(hipMemcpyAsync);
HIP_PER_THREAD(hipMemcpy2D);
HIP_PER_THREAD(hipMemcpy2DAsync);
HIP_PER_THREAD(hipMemcpy3D);
HIP_PER_THREAD(hipMemcpy3DAsync);
HIP_PER_THREAD(hipMemset);
HIP_PER_THREAD(hipMemsetAsync);
HIP_PER_THREAD(hipMemset2D);
HIP_PER_THREAD(hipMemset2DAsync);
HIP_PER_THREAD(hipMemset3D);
HIP_PER_THREAD(hipMemset3DAsync);
HIP_PER_THREAD(hipMemcpyToSymbol);
HIP_PER_THREAD(hipMemcpyToSymbolAsync);
HIP_PER_THREAD(hipMemcpyFromSymbol);
HIP_PER_THREAD(hipMemcpyFromSymbolAsync);

} // namespace wavefold::runtime

// Device, host and managed memory. All of it is the host's own, at the address that kernels use.
#include "executor/runtime/api/Streams.h"

using namespace llvm;
using wavefold::executor::Region;

namespace wavefold::runtime {
namespace {

constexpr unsigned PitchAlignment = 256;

Status allocate(void **Result, uint64_t Size, Allocation How, const char *Origin) {
  if (!Result)
    return InvalidValue;
  *Result = Size == 0 ? nullptr : Device::get()->allocate(Size, How, Origin);
  return require(*Result || Size == 0, OutOfMemory);
}

Status release(void *Start, bool WasRegistered, Status Otherwise) {
  auto Gpu = Device::get();
  auto Found = Gpu->Allocations.find(Start);
  if (Found == Gpu->Allocations.end() ||
      (Found->second.Kind == Allocation::Registered) != WasRegistered)
    return Otherwise;
  Gpu->release(Start);
  return Success;
}

const Region *regionOf(const void *Pointer) {
  return Device::get()->Memory.regionAt(reinterpret_cast<uint64_t>(Pointer));
}

/// A variable of the device is in no allocation.
Allocation kindOf(const Region &Owner) {
  auto Gpu = Device::get();
  auto Found = Gpu->Allocations.find(Owner.Bytes);
  return Found == Gpu->Allocations.end() ? Allocation{Allocation::OnDevice} : Found->second;
}

struct PointerAttributes {
  int Type, Ordinal;
  const void *OnDevice, *OnHost;
  int IsManaged;
  unsigned Flags;
};

} // namespace

HIP_EXPORT Answer hipMalloc(void **Result, size_t Size) {
  return allocate(Result, Size, {Allocation::OnDevice}, __func__);
}
HIP_EXPORT Answer hipExtMallocWithFlags(void **Result, size_t Size, unsigned Flags) {
  return allocate(Result, Size, {Allocation::OnDevice, Flags}, __func__);
}
HIP_EXPORT Answer hipMallocAsync(void **Result, size_t Size, Stream *Queue) {
  return checkStream(Queue) ? InvalidHandle
                            : allocate(Result, Size, {Allocation::OnDevice}, __func__);
}
HIP_EXPORT Answer hipMallocManaged(void **Result, size_t Size, unsigned Flags) {
  return allocate(Result, Size, {Allocation::Managed, Flags}, __func__);
}
HIP_EXPORT Answer hipHostMalloc(void **Result, size_t Size, unsigned Flags) {
  return allocate(Result, Size, {Allocation::OnHost, Flags}, __func__);
}
HIP_EXPORT Answer hipHostAlloc(void **Result, size_t Size, unsigned Flags) {
  return allocate(Result, Size, {Allocation::OnHost, Flags}, __func__);
}
HIP_EXPORT Answer hipMallocHost(void **Result, size_t Size) {
  return allocate(Result, Size, {Allocation::OnHost}, __func__);
}
HIP_EXPORT Answer hipMallocPitch(void **Result, size_t *Pitch, size_t Width, size_t Height) {
  if (Status Failure = storeResult(Pitch, alignTo(Width, PitchAlignment)))
    return Failure;
  return allocate(Result, SaturatingMultiply(*Pitch, Height), {Allocation::OnDevice}, __func__);
}
HIP_EXPORT Answer hipMalloc3D(PitchedPointer *Result, Extent Size) {
  if (Status Failure = storeResult(Result, PitchedPointer{nullptr, 0, Size.Width, Size.Height}))
    return Failure;
  return hipMallocPitch(&Result->Start, &Result->Pitch, Size.Width,
                        SaturatingMultiply(Size.Height, Size.Depth));
}

HIP_EXPORT Answer hipFree(void *Start) {
  return Start ? release(Start, false, InvalidValue) : Success;
}
/// What a graph allocates stays, as each of its launches needs it again.
HIP_EXPORT Answer hipFreeAsync(void *Start, Stream *Queue) {
  if (isCapturing(Queue))
    return require(regionOf(Start));
  return checkStream(Queue) ? InvalidHandle : hipFree(Start);
}
HIP_EXPORT Answer hipHostFree(void *Start) { return hipFree(Start); }
HIP_EXPORT Answer hipFreeHost(void *Start) { return hipFree(Start); }

HIP_EXPORT Answer hipHostRegister(void *Start, size_t Size, unsigned Flags) {
  auto Gpu = Device::get();
  if (!Start || Size == 0)
    return InvalidValue;
  auto Next = Gpu->Allocations.lower_bound(Start);
  if (regionOf(Start) ||
      (Next != Gpu->Allocations.end() && Next->first < static_cast<char *>(Start) + Size))
    return HostMemoryAlreadyRegistered;
  Gpu->adopt(Start, Size, {Allocation::Registered, Flags}, __func__);
  return Success;
}
HIP_EXPORT Answer hipHostUnregister(void *Start) {
  return release(Start, true, HostMemoryNotRegistered);
}
HIP_EXPORT Answer hipHostGetDevicePointer(void **Result, void *Pointer, unsigned) {
  return regionOf(Pointer) ? storeResult(Result, Pointer) : InvalidValue;
}
HIP_EXPORT Answer hipHostGetFlags(unsigned *Flags, void *Pointer) {
  const Region *Owner = regionOf(Pointer);
  return Owner ? storeResult(Flags, kindOf(*Owner).Flags) : InvalidValue;
}

HIP_EXPORT Answer hipMemPrefetchAsync(const void *Pointer, size_t, int, Stream *Queue) {
  return checkStream(Queue) ? InvalidHandle : require(regionOf(Pointer));
}
HIP_EXPORT Answer hipMemAdvise(const void *Pointer, size_t, int, int) {
  return require(regionOf(Pointer));
}

HIP_EXPORT Answer hipMemGetInfo(size_t *Free, size_t *Total) {
  auto Gpu = Device::get();
  return storeResult(Free, Gpu->capacity() - Gpu->BytesInUse) ? InvalidValue
                                                              : storeResult(Total, Gpu->capacity());
}

HIP_EXPORT Answer hipMemGetAddressRange(void **Start, size_t *Size, void *Pointer) {
  const Region *Owner = regionOf(Pointer);
  if (Owner && Start)
    *Start = Owner->Bytes;
  if (Owner && Size)
    *Size = Owner->Size;
  return require(Owner);
}

/// HIP 6 renumbered the types, and gave ordinary host memory one.
HIP_EXPORT Answer hipPointerGetAttributes(PointerAttributes *Result, const void *Pointer) {
  const Region *Owner = regionOf(Pointer);
  bool IsOld = hipMajor() < 6;
  if (!Owner)
    return IsOld ? InvalidValue
                 : storeResult(Result, PointerAttributes{0, -2, nullptr, nullptr, 0, 0});
  auto [Kind, Flags] = kindOf(*Owner);
  bool OnDevice = Kind == Allocation::OnDevice, IsManaged = Kind == Allocation::Managed;
  int Type = IsOld ? OnDevice : IsManaged ? 3 : OnDevice ? 2 : 1;
  return storeResult(
      Result, PointerAttributes{Type, 0, Pointer, OnDevice ? nullptr : Pointer, IsManaged, Flags});
}

} // namespace wavefold::runtime

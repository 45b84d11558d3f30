// Copies and fills, of memory and of the device's variables.
#include "executor/runtime/api/Api.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

/// Memory outside the allocations is taken for the host's, unless it must be the device's.
bool isValid(Device &Gpu, const void *Start, size_t Size, bool OnDevice) {
  auto Address = reinterpret_cast<uint64_t>(Start);
  const executor::Region *Owner = Gpu.Memory.regionAt(Address);
  return Owner ? Owner->holds(Address, Size) : Start && !OnDevice;
}

template <class T> Status fill(void *Start, T Value, size_t Count, Stream *Queue = nullptr) {
  auto Gpu = Device::get();
  if (checkStream(Queue))
    return InvalidHandle;
  if (Count != 0 && !isValid(*Gpu, Start, SaturatingMultiply(Count, sizeof Value), true))
    return fail(InvalidValue);
  std::fill_n(static_cast<T *>(Start), Count, Value);
  return Success;
}

Status copy(void *To, const void *From, size_t Size, Stream *Queue = nullptr) {
  auto Gpu = Device::get();
  if (checkStream(Queue))
    return InvalidHandle;
  if (Size == 0)
    return Success;
  if (!isValid(*Gpu, To, Size, false) || !isValid(*Gpu, From, Size, false))
    return fail(InvalidValue);
  std::memmove(To, From, Size);
  return Success;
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
    return fail(InvalidSymbol);
  return SaturatingAdd(Offset, Size) > Bytes.size() ? fail(InvalidValue)
                                                    : Use(Bytes.data() + Offset);
}

} // namespace

HIP_EXPORT Status hipMemcpy(void *To, const void *From, size_t Size, int) {
  return copy(To, From, Size);
}
HIP_EXPORT Status hipMemcpyAsync(void *To, const void *From, size_t Size, int, Stream *Queue) {
  return copy(To, From, Size, Queue);
}
HIP_EXPORT Status hipMemcpyWithStream(void *To, const void *From, size_t Size, int, Stream *Queue) {
  return copy(To, From, Size, Queue);
}

#define DIRECTED_COPY(Name)                                                                        \
  HIP_EXPORT Status Name(void *To, const void *From, size_t Size) { return copy(To, From, Size); } \
  HIP_EXPORT Status Name##Async(void *To, const void *From, size_t Size, Stream *Queue) {          \
    return copy(To, From, Size, Queue);                                                            \
  }
DIRECTED_COPY(hipMemcpyHtoD)
DIRECTED_COPY(hipMemcpyDtoH)
DIRECTED_COPY(hipMemcpyDtoD)

HIP_EXPORT Status hipMemcpy3DAsync(const BoxCopy *Job, Stream *Queue) {
  if (!Job || Job->FromArray || Job->ToArray)
    return fail(InvalidValue);
  if (Job->Size.Width > std::min(Job->To.Pitch, Job->From.Pitch))
    return fail(InvalidPitchValue);
  return forEachRow(Job->Size, [&](size_t Y, size_t Z) {
    return copy(rowOf(Job->To, Job->ToCorner, Y, Z), rowOf(Job->From, Job->FromCorner, Y, Z),
                Job->Size.Width, Queue);
  });
}
HIP_EXPORT Status hipMemcpy3D(const BoxCopy *Job) { return hipMemcpy3DAsync(Job, nullptr); }
HIP_EXPORT Status hipMemcpy2DAsync(void *To, size_t ToPitch, void *From, size_t FromPitch,
                                   size_t Width, size_t Height, int, Stream *Queue) {
  BoxCopy Job = {nullptr,           {}, {From, FromPitch, Width, Height},
                 nullptr,           {}, {To, ToPitch, Width, Height},
                 {Width, Height, 1}};
  return hipMemcpy3DAsync(&Job, Queue);
}
HIP_EXPORT Status hipMemcpy2D(void *To, size_t ToPitch, void *From, size_t FromPitch, size_t Width,
                              size_t Height, int Direction) {
  return hipMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, Direction, nullptr);
}

#define FILL(Name, Given, Element)                                                                 \
  HIP_EXPORT Status Name(void *Start, Given Value, size_t Count) {                                 \
    return fill<Element>(Start, Value, Count);                                                     \
  }                                                                                                \
  HIP_EXPORT Status Name##Async(void *Start, Given Value, size_t Count, Stream *Queue) {           \
    return fill<Element>(Start, Value, Count, Queue);                                              \
  }
FILL(hipMemset, int, uint8_t)
FILL(hipMemsetD8, uint8_t, uint8_t)
FILL(hipMemsetD16, uint16_t, uint16_t)
FILL(hipMemsetD32, int, uint32_t)

HIP_EXPORT Status hipMemset3DAsync(PitchedPointer Box, int Value, Extent Size, Stream *Queue) {
  return forEachRow(Size, [&](size_t Y, size_t Z) {
    return fill<uint8_t>(rowOf(Box, {}, Y, Z), Value, Size.Width, Queue);
  });
}
HIP_EXPORT Status hipMemset3D(PitchedPointer Box, int Value, Extent Size) {
  return hipMemset3DAsync(Box, Value, Size, nullptr);
}
HIP_EXPORT Status hipMemset2DAsync(void *Start, size_t Pitch, int Value, size_t Width,
                                   size_t Height, Stream *Queue) {
  return hipMemset3DAsync({Start, Pitch, Width, Height}, Value, {Width, Height, 1}, Queue);
}
HIP_EXPORT Status hipMemset2D(void *Start, size_t Pitch, int Value, size_t Width, size_t Height) {
  return hipMemset2DAsync(Start, Pitch, Value, Width, Height, nullptr);
}

HIP_EXPORT Status hipGetSymbolAddress(void **Result, const void *Handle) {
  return withVariable(Handle, 0, 0, [&](void *Start) { return storeResult(Result, Start); });
}
HIP_EXPORT Status hipGetSymbolSize(size_t *Size, const void *Handle) {
  return withVariable(Handle, 0, 0,
                      [&](void *) { return storeResult(Size, variableAt(Handle).size()); });
}
HIP_EXPORT Status hipMemcpyToSymbolAsync(const void *Handle, const void *From, size_t Size,
                                         size_t Offset, int, Stream *Queue) {
  return withVariable(Handle, Offset, Size, [&](void *To) { return copy(To, From, Size, Queue); });
}
HIP_EXPORT Status hipMemcpyToSymbol(const void *Handle, const void *From, size_t Size,
                                    size_t Offset, int Direction) {
  return hipMemcpyToSymbolAsync(Handle, From, Size, Offset, Direction, nullptr);
}
HIP_EXPORT Status hipMemcpyFromSymbolAsync(void *To, const void *Handle, size_t Size, size_t Offset,
                                           int, Stream *Queue) {
  return withVariable(Handle, Offset, Size,
                      [&](void *From) { return copy(To, From, Size, Queue); });
}
HIP_EXPORT Status hipMemcpyFromSymbol(void *To, const void *Handle, size_t Size, size_t Offset,
                                      int Direction) {
  return hipMemcpyFromSymbolAsync(To, Handle, Size, Offset, Direction, nullptr);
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

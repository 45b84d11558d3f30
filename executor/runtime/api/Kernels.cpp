// The calls with which compiled code registers and launches its kernels, and questions about them.
#include "executor/runtime/CheckedLaunch.h"
#include "executor/runtime/OtherBuild.h"
#include "executor/runtime/api/Api.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// What Clang puts around the pointer to a bundle.
struct FatBinaryWrapper {
  static constexpr uint32_t HipMagic = 0x48495046;
  uint32_t Magic, Version;
  const char *Bundle;
};

/// What stands between <<< and >>>.
struct Configuration {
  Dim3 Grid, Block;
  size_t DynamicLds;
  Stream *Queue;
};
/// The arguments of one launch may make another. It has no destructor, as launches may outlast it.
thread_local std::array<Configuration, 16> Configurations;
thread_local unsigned ConfigurationCount = 0;

/// hipFuncAttributes
struct KernelAttributes {
  int BinaryVersion, CacheMode;
  size_t ConstantBytes, ScratchBytes;
  int MaxDynamicLds, MaxThreads, Registers, Carveout, PtxVersion;
  size_t LdsBytes;
};

/// A template's kernel is registered by each file that uses it, and the first stands.
bool registerFirst(std::map<const void *, DeviceSymbol> &Table, const void *Handle,
                   DeviceSymbol New) {
  auto Found = Table.find(Handle);
  if (Found != Table.end() && Found->second.Owner->IsRegistered)
    return false;
  Table.insert_or_assign(Handle, std::move(New));
  return true;
}

Status withKernel(const void *Handle, function_ref<Status(Device &, const DeviceSymbol &)> Use) {
  auto Gpu = Device::get();
  auto Found = Gpu->Kernels.find(Handle);
  return Found == Gpu->Kernels.end() ? fail(InvalidDeviceFunction) : Use(*Gpu, Found->second);
}

/// By threads and LDS alone.
unsigned residentBlocks(Device &Gpu, const Kernel &Code, unsigned Threads, size_t DynamicLds) {
  uint64_t Lds = Code.Descriptor.group_segment_fixed_size + DynamicLds;
  return std::min<uint64_t>(ThreadsPerMultiprocessor / alignTo(Threads, Gpu.processor().WaveSize),
                            Gpu.processor().LdsSize / std::max<uint64_t>(Lds, 1));
}

} // namespace

HIP_EXPORT FatBinary *__hipRegisterFatBinary(const FatBinaryWrapper *Given) {
  auto Gpu = Device::get();
  if (Given->Magic != FatBinaryWrapper::HipMagic || Given->Version != 1)
    Gpu->stop(CannotRun, "the program's GPU code is in an unknown form");
  // Only the bundle itself knows its size.
  return &Gpu->Binaries.emplace_back(FatBinary{StringRef(Given->Bundle, 1ull << 40)});
}

HIP_EXPORT void __hipUnregisterFatBinary(FatBinary *Binary) { Binary->IsRegistered = false; }

HIP_EXPORT void __hipRegisterFunction(FatBinary *Owner, const void *Handle, char *,
                                      const char *Name) {
  auto Gpu = Device::get();
  static auto *Seen = new StringMap<SmallVector<const FatBinary *, 1>>;
  auto &Owners = (*Seen)[executor::stemOf(Name)];
  erase_if(Owners, [](const FatBinary *Each) { return !Each->IsRegistered; });
  if (registerFirst(Gpu->Kernels, Handle, {Owner, Name, unsigned(Owners.size())}))
    Owners.push_back(Owner);
}

HIP_EXPORT void __hipRegisterVar(FatBinary *Owner, const void *Handle, char *, const char *Name) {
  registerFirst(Device::get()->Variables, Handle, {Owner, Name});
}

HIP_EXPORT void __hipRegisterManagedVar(FatBinary *Owner, void **Pointer, const void *FirstValue,
                                        const char *Name, size_t Size) {
  auto Gpu = Device::get();
  if (!*Pointer) {
    *Pointer =
        Gpu->allocate(Size, {Allocation::Managed}, "the variable '" + sourceName(Name) + "'");
    if (!*Pointer)
      Gpu->stop(CannotRun, "there is no room for the variable '" + sourceName(Name) + "'");
    std::memcpy(*Pointer, FirstValue, Size);
  }
  Owner->Managed.push_back({Name, *Pointer});
}

HIP_EXPORT Status __hipPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t DynamicLds,
                                             Stream *Queue) {
  if (ConfigurationCount == Configurations.size())
    Device::get()->stop(CannotRun, "launches are nested too deeply in each other's arguments");
  Configurations[ConfigurationCount++] = {Grid, Block, DynamicLds, Queue};
  return Success;
}

HIP_EXPORT Status __hipPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *DynamicLds,
                                            Stream **Queue) {
  if (ConfigurationCount == 0)
    return fail(InvalidConfiguration);
  const Configuration &Last = Configurations[--ConfigurationCount];
  std::tie(*Grid, *Block, *DynamicLds, *Queue) =
      std::tie(Last.Grid, Last.Block, Last.DynamicLds, Last.Queue);
  return Success;
}

HIP_EXPORT Status hipLaunchKernel(const void *Handle, Dim3 Grid, Dim3 Block, void **Arguments,
                                  size_t DynamicLds, Stream *Queue) {
  if (checkStream(Queue))
    return InvalidHandle;
  return withKernel(Handle, [&](Device &Gpu, const DeviceSymbol &Kernel) {
    Launch Shape(Grid, Block, std::min<size_t>(DynamicLds, UINT32_MAX));
    Shape.StepLimit = UINT64_MAX;
    bool Fits = all_of(
        seq(3u), [&](unsigned Axis) { return isUInt<32>(uint64_t(Grid[Axis]) * Block[Axis]); });
    Error Refused = Fits ? runLaunch(Gpu, Kernel, Shape, Arguments)
                         : createStringError("an axis of the grid has 2^32 threads or more");
    if (!Refused)
      return Success;
    Gpu.warn("a launch of '" + sourceName(Kernel.Name) +
             "' fails: " + toString(std::move(Refused)));
    return fail(InvalidConfiguration);
  });
}
HIP_PER_THREAD(hipLaunchKernel);

HIP_EXPORT Status hipExtLaunchKernel(const void *Handle, Dim3 Grid, Dim3 Block, void **Arguments,
                                     size_t DynamicLds, Stream *Queue, Event *Start, Event *Stop,
                                     int) {
  if (Start && record(Start))
    return InvalidHandle;
  Status Result = hipLaunchKernel(Handle, Grid, Block, Arguments, DynamicLds, Queue);
  return Result == Success && Stop ? record(Stop) : Result;
}

HIP_EXPORT Status hipFuncGetAttributes(KernelAttributes *Result, const void *Handle) {
  return withKernel(Handle, [&](Device &Gpu, const DeviceSymbol &Symbol) {
    const Kernel &Code = codeOf(Gpu, Symbol);
    KernelAttributes Known = {};
    Known.ScratchBytes = Code.Descriptor.private_segment_fixed_size;
    Known.LdsBytes = Code.Descriptor.group_segment_fixed_size;
    Known.MaxDynamicLds = Gpu.processor().LdsSize - Known.LdsBytes;
    Known.MaxThreads = Code.MaxThreads;
    Known.Registers = Code.VectorRegisters;
    return storeResult(Result, Known);
  });
}

/// These are hints, which AMD's runtime ignores too.
HIP_EXPORT Status hipFuncSetCacheConfig(const void *Handle, int) {
  return require(Device::get()->Kernels.count(Handle), InvalidDeviceFunction);
}
HIP_EXPORT Status hipFuncSetSharedMemConfig(const void *Handle, int) {
  return hipFuncSetCacheConfig(Handle, 0);
}
HIP_EXPORT Status hipFuncSetAttribute(const void *Handle, int, int) {
  return hipFuncSetCacheConfig(Handle, 0);
}

HIP_EXPORT Status hipOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *Handle,
                                                               int Threads, size_t DynamicLds) {
  return withKernel(Handle, [&](Device &Gpu, const DeviceSymbol &Symbol) {
    return Threads <= 0
               ? fail(InvalidValue)
               : storeResult(Blocks, residentBlocks(Gpu, codeOf(Gpu, Symbol), Threads, DynamicLds));
  });
}
HIP_EXPORT Status hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Handle, int Threads, size_t DynamicLds, unsigned) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Handle, Threads, DynamicLds);
}

HIP_EXPORT Status hipOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, const void *Handle,
                                                    size_t DynamicLds, int Limit) {
  return withKernel(Handle, [&](Device &Gpu, const DeviceSymbol &Symbol) {
    const Kernel &Code = codeOf(Gpu, Symbol);
    unsigned Best = Limit > 0 ? std::min<unsigned>(Limit, Code.MaxThreads) : Code.MaxThreads;
    if (Status Failure = storeResult(Threads, Best))
      return Failure;
    return storeResult(Blocks,
                       residentBlocks(Gpu, Code, Best, DynamicLds) * multiprocessorCount(Gpu));
  });
}

} // namespace wavefold::runtime

// The calls with which compiled code registers its kernels, and questions about them.
#include "executor/runtime/CheckedLaunch.h"
#include "executor/runtime/OtherBuild.h"
#include "executor/runtime/api/Launches.h"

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
  return Found == Gpu->Kernels.end() ? InvalidDeviceFunction : Use(*Gpu, Found->second);
}

} // namespace

HIP_EXPORT FatBinary *__hipRegisterFatBinary(const FatBinaryWrapper *Given) {
  auto Gpu = Device::get();
  if (Given->Magic != FatBinaryWrapper::HipMagic || Given->Version != 1)
    Gpu->stop(CannotRun, "the program's GPU code is in an unknown form");
  return &Gpu->Binaries.emplace_back(FatBinary{bytesFrom(Given->Bundle)});
}

HIP_EXPORT void __hipUnregisterFatBinary(FatBinary *Binary) { Binary->IsRegistered = false; }

HIP_EXPORT void __hipRegisterFunction(FatBinary *Owner, const void *Handle, char *,
                                      const char *Name) {
  auto Gpu = Device::get();
  static auto *Seen = new StringMap<SmallVector<const FatBinary *, 1>>;
  auto &Owners = (*Seen)[executor::stemOf(Name)];
  erase_if(Owners, [](const FatBinary *Each) { return !Each->IsRegistered; });
  if (registerFirst(Gpu->Kernels, Handle, {Owner, Name, to_vector<0>(Owners)}))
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

/// A kernel that uses one stops at its first image instruction.
HIP_EXPORT void __hipRegisterTexture() {}
HIP_EXPORT void __hipRegisterSurface() {}

HIP_EXPORT Answer hipFuncGetAttributes(KernelAttributes *Result, const void *Handle) {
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

HIP_EXPORT Answer hipFuncGetAttribute(int *Result, unsigned Attribute, const void *Handle) {
  KernelAttributes Known = {};
  if (hipFuncGetAttributes(&Known, Handle).Code)
    return InvalidHandle;
  // In the order of hipFunction_attribute.
  const int Values[] = {Known.MaxThreads,        int(Known.LdsBytes), int(Known.ConstantBytes),
                        int(Known.ScratchBytes), Known.Registers,     Known.PtxVersion,
                        Known.BinaryVersion,     Known.CacheMode,     Known.MaxDynamicLds,
                        Known.Carveout};
  return Attribute < std::size(Values) ? storeResult(Result, Values[Attribute]) : InvalidValue;
}

/// These are hints, which AMD's runtime ignores too.
HIP_EXPORT Answer hipFuncSetCacheConfig(const void *Handle, int) {
  return require(Device::get()->Kernels.count(Handle), InvalidDeviceFunction);
}
HIP_EXPORT Answer hipFuncSetSharedMemConfig(const void *Handle, int) {
  return hipFuncSetCacheConfig(Handle, 0);
}
HIP_EXPORT Answer hipFuncSetAttribute(const void *Handle, unsigned Attribute, int Value) {
  enum { MaxDynamicLds = 8, Carveout, Last };
  KernelAttributes Known = {};
  if (Status Failure = hipFuncGetAttributes(&Known, Handle).Code)
    return Failure;
  return require(Attribute == MaxDynamicLds ? Value >= 0 && Value <= Known.MaxDynamicLds
                 : Attribute == Carveout    ? Value >= -1 && Value <= 100
                                            : Attribute <= Last);
}

HIP_EXPORT Answer hipOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *Handle,
                                                               int Threads, size_t DynamicLds) {
  return withKernel(Handle, [&](Device &Gpu, const DeviceSymbol &Symbol) {
    return Threads <= 0
               ? InvalidValue
               : storeResult(Blocks, residentBlocks(Gpu, codeOf(Gpu, Symbol), Threads, DynamicLds));
  });
}
HIP_EXPORT Answer hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Handle, int Threads, size_t DynamicLds, unsigned) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Handle, Threads, DynamicLds);
}

HIP_EXPORT Answer hipOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, const void *Handle,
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

HIP_ALIAS(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
          hipOccupancyMaxActiveBlocksPerMultiprocessor);
HIP_ALIAS(hipModuleOccupancyMaxPotentialBlockSize, hipOccupancyMaxPotentialBlockSize);

} // namespace wavefold::runtime

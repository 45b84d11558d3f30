// The one device, and what it says of itself.
#include "executor/runtime/api/Api.h"

#include "lowering/Compat.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

constexpr int None = -1;
constexpr const char *BusId = "0000:01:00.0";

/// The two layouts of hipDeviceProp_t: that of HIP 5, and that of HIP 6 and 7.
struct Layout {
  unsigned Index, Size, ArchName;
};
constexpr Layout Hip5 = {0, 792, 396}, Hip6 = {1, 1472, 1160};

struct Property {
  /// Its hipDeviceAttribute_t.
  int Attribute;
  /// In each layout.
  std::array<int, 2> Offsets;
  unsigned Size;
  uint64_t Value;
};

StringRef processorName(Device &Gpu) { return StringRef(Gpu.gpu()).split(':').first; }

/// Any other is 0: there are no textures or memory pools.
std::vector<Property> propertiesOf(Device &Gpu) {
  AMDGPU::IsaVersion Isa = AMDGPU::getIsaVersion(processorName(Gpu));
  unsigned Lds = Gpu.processor().LdsSize, Units = multiprocessorCount(Gpu);
  // Of the flags of hipDeviceArch_t: atomics, doubles, votes, shuffles, system fences and 3-D grids.
  unsigned Features = 0b0'1001'0111'1111'1111;
  return {
      {84, {256, 288}, 8, Gpu.capacity()},           // totalGlobalMem
      {74, {264, 296}, 8, Lds},                      // sharedMemPerBlock
      {71, {272, 304}, 4, 65536},                    // regsPerBlock
      {87, {276, 308}, 4, Gpu.processor().WaveSize}, // warpSize
      {56, {280, 320}, 4, 1024},                     // maxThreadsPerBlock
      {26, {284, 324}, 4, 1024},                     // maxThreadsDim
      {27, {288, 328}, 4, 1024},
      {28, {292, 332}, 4, 1024},
      {29, {296, 336}, 4, INT32_MAX}, // maxGridSize
      {30, {300, 340}, 4, 65535},
      {31, {304, 344}, 4, 65535},
      {5, {308, 348}, 4, 2'000'000},                      // clockRate
      {60, {312, 608}, 4, 1'000'000},                     // memoryClockRate
      {59, {316, 612}, 4, Isa.Major == 9 ? 4096u : 256u}, // memoryBusWidth
      {83, {320, 352}, 8, INT32_MAX},                     // totalConstMem
      {23, {328, 360}, 4, Isa.Major},                     // major
      {61, {332, 364}, 4, Isa.Minor},                     // minor
      {63, {336, 388}, 4, Units},                         // multiProcessorCount
      {19, {340, 616}, 4, 4 << 20},                       // l2CacheSize
      {57, {344, 624}, 4, ThreadsPerMultiprocessor},      // maxThreadsPerMultiProcessor
      {10000, {352, 1424}, 4, 1'000'000},                 // clockInstructionRate
      {None, {356, 1428}, 4, Features},                   // arch
      {10002, {376, 1416}, 8, Lds},                       // maxSharedMemoryPerMultiProcessor
      {3, {388, 400}, 4, true},                           // canMapHostMemory
      {58, {712, 312}, 8, INT32_MAX},                     // memPitch
      {81, {720, 368}, 8, 256},                           // textureAlignment
      {82, {728, 376}, 8, 256},                           // texturePitchAlignment
      {24, {772, 652}, 4, true},                          // managedMemory
      {9, {780, 676}, 4, true},                           // concurrentManagedAccess
      {10, {656, 688}, 4, true},                          // cooperativeLaunch
      {67, {368, 584}, 4, 1},                             // pciBusID
      {85, {None, 604}, 4, true},                         // unifiedAddressing
      {76, {None, 640}, 8, Lds},                          // sharedMemPerMultiprocessor
      {75, {None, 696}, 8, Lds},                          // sharedMemPerBlockOptin
      {72, {None, 648}, 4, 65536},                        // regsPerMultiprocessor
      {25, {None, 712}, 4, 32},                           // maxBlocksPerMultiProcessor
      {90, {None, 728}, 4, true},                         // hostRegisterSupported
      {4, {None, 684}, 4, true},                          // canUseHostPointerForRegisteredMem
      {10015, {None, None}, 4, Units},                    // PhysicalMultiProcessorCount
      {10017, {None, None}, 4, 100'000},                  // WallClockRate
      {10018, {None, None}, 4, 1},                        // NumberOfXccs
  };
}

void writeName(char *Place, size_t Size) {
  snprintf(Place, Size, "%s on wavefold-verify", Device::get()->gpu().c_str());
}

Status describe(char *Result, int Ordinal, Layout Form) {
  auto Gpu = Device::get();
  if (Status Failure = Result ? checkOrdinal(Ordinal) : InvalidValue)
    return Failure;
  constexpr unsigned NameSize = 256;
  std::memset(Result, 0, Form.Size);
  writeName(Result, NameSize);
  snprintf(Result + Form.ArchName, NameSize, "%s", Gpu->gpu().c_str());
  for (const Property &Each : propertiesOf(*Gpu))
    if (int Offset = Each.Offsets[Form.Index]; Offset != None)
      std::memcpy(Result + Offset, &Each.Value, Each.Size);
  return Success;
}

/// By hipLimit_t: the stack, printf's buffer and the heap. They are kept, and bound nothing.
std::array<size_t, 3> Limits = {1024, 1 << 20, 8 << 20};
unsigned DeviceFlags = 0;

} // namespace

Status checkOrdinal(int Ordinal) {
  // The first call marks the program as one that uses HIP.
  auto Gpu = Device::get();
  return require(Ordinal == 0, InvalidDevice);
}

unsigned multiprocessorCount(Device &Gpu) {
  return StringSwitch<unsigned>(processorName(Gpu))
      .Case("gfx900", 64)
      .Case("gfx906", 60)
      .Case("gfx908", 120)
      .Case("gfx90a", 104)
      .Case("gfx942", 304)
      .Case("gfx950", 256)
      .Case("gfx1030", 40)
      .Case("gfx1100", 48)
      .Default(32);
}

HIP_EXPORT Answer hipGetDeviceProperties(char *Result, int Ordinal) {
  return describe(Result, Ordinal, Hip5);
}
HIP_EXPORT Answer hipGetDevicePropertiesR0000(char *Result, int Ordinal) {
  return describe(Result, Ordinal, Hip5);
}
HIP_EXPORT Answer hipGetDevicePropertiesR0600(char *Result, int Ordinal) {
  return describe(Result, Ordinal, Hip6);
}

HIP_EXPORT Answer hipDeviceGetAttribute(int *Result, int Attribute, int Ordinal) {
  constexpr int LastCommon = 92, FirstOfAmd = 10000, LastOfAmd = 10021;
  auto Gpu = Device::get();
  if (checkOrdinal(Ordinal))
    return InvalidDevice;
  if (Attribute < 0 || (Attribute > LastCommon && Attribute < FirstOfAmd) || Attribute > LastOfAmd)
    return InvalidValue;
  for (const Property &Each : propertiesOf(*Gpu))
    if (Each.Attribute == Attribute)
      return storeResult(Result, std::min<uint64_t>(Each.Value, INT32_MAX));
  return storeResult(Result, 0);
}

HIP_EXPORT Answer hipInit(unsigned) { return checkOrdinal(0); }
HIP_EXPORT Answer hipSetDevice(int Ordinal) { return checkOrdinal(Ordinal); }
HIP_EXPORT Answer hipDeviceGet(int *Result, int Ordinal) {
  return checkOrdinal(Ordinal) ? InvalidDevice : storeResult(Result, 0);
}
HIP_EXPORT Answer hipGetDevice(int *Result) { return hipDeviceGet(Result, 0); }
HIP_EXPORT Answer hipGetDeviceCount(int *Count) {
  return checkOrdinal(0) ? InvalidDevice : storeResult(Count, 1);
}
/// It waits for the launches of other threads.
HIP_EXPORT Answer hipDeviceSynchronize() { return checkOrdinal(0); }

HIP_EXPORT Answer hipDeviceGetName(char *Result, int Size, int Ordinal) {
  if (Status Failure = Result && Size > 0 ? checkOrdinal(Ordinal) : InvalidValue)
    return Failure;
  writeName(Result, Size);
  return Success;
}
HIP_EXPORT Answer hipDeviceTotalMem(size_t *Size, int Ordinal) {
  return checkOrdinal(Ordinal) ? InvalidDevice : storeResult(Size, Device::get()->capacity());
}
HIP_EXPORT Answer hipDeviceCanAccessPeer(int *Result, int Ordinal, int Peer) {
  return checkOrdinal(Ordinal | Peer) ? InvalidDevice : storeResult(Result, false);
}

/// The one device is no peer of its own.
HIP_EXPORT Answer hipDeviceEnablePeerAccess(int, unsigned) { return InvalidDevice; }
HIP_EXPORT Answer hipDeviceDisablePeerAccess(int) { return InvalidDevice; }
HIP_EXPORT Answer hipDeviceGetP2PAttribute(int *, int, int, int) { return InvalidDevice; }

HIP_EXPORT Answer hipDeviceGetPCIBusId(char *Result, int Size, int Ordinal) {
  if (Status Failure = Result && Size > 0 ? checkOrdinal(Ordinal) : InvalidValue)
    return Failure;
  return require(snprintf(Result, Size, "%s", BusId) < Size);
}
HIP_EXPORT Answer hipDeviceGetByPCIBusId(int *Ordinal, const char *Id) {
  return Id && StringRef(Id) == BusId ? hipGetDevice(Ordinal) : InvalidValue;
}
HIP_EXPORT Answer hipDeviceGetUuid(std::array<char, 16> *Result, int Ordinal) {
  return checkOrdinal(Ordinal) ? InvalidDevice
                               : storeResult(Result, std::array<char, 16>{"wavefold-verify"});
}
HIP_EXPORT Answer hipDeviceComputeCapability(int *Major, int *Minor, int Ordinal) {
  AMDGPU::IsaVersion Isa = AMDGPU::getIsaVersion(processorName(*Device::get()));
  if (Status Failure = checkOrdinal(Ordinal))
    return Failure;
  return storeResult(Major, Isa.Major) ? InvalidValue : storeResult(Minor, Isa.Minor);
}

HIP_EXPORT Answer hipDeviceReset() {
  auto Gpu = Device::get();
  std::map<const void *, Allocation> Freed = Gpu->Allocations;
  for (const FatBinary &Binary : Gpu->Binaries)
    for (const FatBinary::ManagedVariable &Kept : Binary.Managed)
      Freed.erase(Kept.Bytes);
  for (auto [Start, How] : Freed)
    Gpu->release(Start);
  return Success;
}

HIP_EXPORT Answer hipDeviceGetLimit(size_t *Value, unsigned Which) {
  return Which < Limits.size() ? storeResult(Value, Limits[Which]) : UnsupportedLimit;
}
HIP_EXPORT Answer hipDeviceSetLimit(unsigned Which, size_t Value) {
  return Which < Limits.size() ? storeResult(&Limits[Which], Value) : UnsupportedLimit;
}
HIP_EXPORT Answer hipGetDeviceFlags(unsigned *Flags) { return storeResult(Flags, DeviceFlags); }
HIP_EXPORT Answer hipSetDeviceFlags(unsigned Flags) { return storeResult(&DeviceFlags, Flags); }
/// These are hints, which AMD's runtime ignores too.
HIP_EXPORT Answer hipDeviceSetCacheConfig(int) { return Success; }
HIP_EXPORT Answer hipDeviceSetSharedMemConfig(int) { return Success; }

} // namespace wavefold::runtime

#include "executor/runtime/api/Launches.h"

#include "executor/launch/Abi.h"
#include "executor/runtime/CheckedLaunch.h"
#include "executor/runtime/OtherBuild.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// What stands between <<< and >>>.
struct Configuration {
  Dim3 Grid, Block;
  size_t DynamicLds;
  Stream *Queue;
};
/// The arguments of one launch may make another. It has no destructor, as launches may outlast it.
thread_local std::array<Configuration, 16> Configurations;
thread_local unsigned ConfigurationCount = 0;

/// Nothing if the call lacks one.
std::optional<std::vector<std::string>> argumentsOf(const LaunchCall &Call, const Kernel &Code) {
  enum Keys : uintptr_t { BufferKey = 1, SizeKey };
  const char *Buffer = nullptr;
  size_t Size = 0;
  for (void **Item = Call.Extra; Item && is_contained({BufferKey, SizeKey}, uintptr_t(*Item));
       Item += 2)
    if (uintptr_t(*Item) == BufferKey)
      Buffer = static_cast<const char *>(Item[1]);
    else if (Item[1])
      Size = *static_cast<const size_t *>(Item[1]);
  if (Call.Arguments && Call.Extra)
    return std::nullopt;
  std::vector<std::string> Values;
  for (auto [Index, Each] : enumerate(Code.explicitParameters())) {
    if (Call.Arguments ? !Call.Arguments[Index] : !Buffer)
      return std::nullopt;
    Values.emplace_back(Call.Arguments
                            ? StringRef(static_cast<char *>(Call.Arguments[Index]), Each.Size)
                            : StringRef(Buffer, Size).substr(Each.Offset, Each.Size));
    Values.back().resize(Each.Size);
  }
  return Values;
}

Launch shapeOf(const LaunchCall &Call) {
  Launch Shape(Call.Grid, Call.Block, std::min<size_t>(Call.DynamicLds, UINT32_MAX));
  if (Call.CountsThreads)
    Shape.Threads = Call.Grid;
  Shape.IsCooperative = Call.IsCooperative;
  return Shape;
}

std::pair<Status, std::string> refusalOf(Device &Gpu, const DeviceSymbol &Symbol,
                                         const LaunchCall &Call) {
  if (!Call.CountsThreads && !all_of(seq(3u), [&](unsigned Axis) {
        return isUInt<32>(uint64_t(Call.Grid[Axis]) * Call.Block[Axis]);
      }))
    return {InvalidConfiguration, "an axis of the grid has 2^32 threads or more"};
  const Kernel &Code = codeOf(Gpu, Symbol);
  Launch Shape = shapeOf(Call);
  if (auto Refused =
          Dispatch(Gpu.load(*Symbol.Owner).Code, 0, Code, Shape, Gpu.Memory).checkShape())
    return {Refused->Cause == Refusal::Sizes          ? InvalidConfiguration
            : Refused->Cause == Refusal::LaunchBounds ? LaunchFailure
            : Call.IsCooperative                      ? CooperativeLaunchTooLarge
                                                      : InvalidValue,
            Refused->Text};
  if (Call.IsCooperative &&
      Call.Grid.volume() > residentBlocks(Gpu, Code, Call.Block.volume(), Call.DynamicLds) *
                               uint64_t(multiprocessorCount(Gpu)))
    return {CooperativeLaunchTooLarge, "its blocks do not fit on the GPU together"};
  return {Success, ""};
}

Status launch(const LaunchCall &Call, Stream *Queue, Event *Start = nullptr,
              Event *Stop = nullptr) {
  Work Planned;
  if (Start ? record(Start, Queue) : checkStream(Queue))
    return InvalidHandle;
  if (Status Failure = planLaunch(Call, Planned))
    return Failure;
  Status Result = enqueue(Queue, std::move(Planned));
  return Result == Success && Stop ? record(Stop, Queue) : Result;
}

/// The calls for modules have other numbers for the same mistakes.
Status asForModule(Status Result) {
  return Result == InvalidConfiguration    ? InvalidValue
         : Result == InvalidDeviceFunction ? InvalidHandle
                                           : Result;
}

} // namespace

unsigned residentBlocks(Device &Gpu, const Kernel &Code, unsigned Threads, size_t DynamicLds) {
  uint64_t Lds = Code.Descriptor.group_segment_fixed_size + DynamicLds;
  return std::min<uint64_t>(ThreadsPerMultiprocessor / alignTo(Threads, Gpu.processor().WaveSize),
                            Gpu.processor().LdsSize / std::max<uint64_t>(Lds, 1));
}

Status planLaunch(const LaunchCall &Call, Work &Launch) {
  auto Gpu = Device::get();
  auto Found = Gpu->Kernels.find(Call.Handle);
  if (Found == Gpu->Kernels.end())
    return InvalidDeviceFunction;
  const DeviceSymbol &Symbol = Found->second;
  if (auto [Failure, Reason] = refusalOf(*Gpu, Symbol, Call); Failure) {
    Gpu->warn("a launch of '" + sourceName(Symbol.Name) + "' fails: " + Reason);
    return Failure;
  }
  std::optional<std::vector<std::string>> Values = argumentsOf(Call, codeOf(*Gpu, Symbol));
  if (!Values)
    return InvalidValue;
  Launch = [Symbol, Shape = shapeOf(Call), Values = std::move(*Values)] {
    auto Pointers =
        map_to_vector(Values, [](const std::string &Each) -> const void * { return Each.data(); });
    runLaunch(*Device::get(), Symbol, Shape, Pointers.data());
    return Success;
  };
  return Success;
}

HIP_EXPORT Answer __hipPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t DynamicLds,
                                             Stream *Queue) {
  if (ConfigurationCount == Configurations.size())
    Device::get()->stop(CannotRun, "launches are nested too deeply in each other's arguments");
  Configurations[ConfigurationCount++] = {Grid, Block, DynamicLds, Queue};
  return Success;
}

HIP_EXPORT Answer __hipPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *DynamicLds,
                                            Stream **Queue) {
  if (ConfigurationCount == 0)
    return InvalidConfiguration;
  const Configuration &Last = Configurations[--ConfigurationCount];
  std::tie(*Grid, *Block, *DynamicLds, *Queue) =
      std::tie(Last.Grid, Last.Block, Last.DynamicLds, Last.Queue);
  return Success;
}

HIP_EXPORT Answer hipLaunchKernel(const void *Handle, Dim3 Grid, Dim3 Block, void **Arguments,
                                  size_t DynamicLds, Stream *Queue) {
  return launch({Handle, Grid, Block, DynamicLds, Arguments}, Queue);
}
HIP_EXPORT Answer hipExtLaunchKernel(const void *Handle, Dim3 Grid, Dim3 Block, void **Arguments,
                                     size_t DynamicLds, Stream *Queue, Event *Start, Event *Stop,
                                     int) {
  return launch({Handle, Grid, Block, DynamicLds, Arguments}, Queue, Start, Stop);
}
HIP_EXPORT Answer hipLaunchCooperativeKernel(const void *Handle, Dim3 Grid, Dim3 Block,
                                             void **Arguments, unsigned DynamicLds, Stream *Queue) {
  return launch({Handle, Grid, Block, DynamicLds, Arguments, nullptr, /*IsCooperative=*/true},
                Queue);
}
HIP_PER_THREAD(hipLaunchKernel);
HIP_PER_THREAD(hipLaunchCooperativeKernel);

#define SIZES                                                                                      \
  unsigned GridX, unsigned GridY, unsigned GridZ, unsigned BlockX, unsigned BlockY, unsigned BlockZ
#define SHAPE Dim3(GridX, GridY, GridZ), Dim3(BlockX, BlockY, BlockZ)

HIP_EXPORT Answer hipModuleLaunchKernel(const void *Handle, SIZES, unsigned DynamicLds,
                                        Stream *Queue, void **Arguments, void **Extra) {
  return asForModule(launch({Handle, SHAPE, DynamicLds, Arguments, Extra}, Queue));
}
HIP_EXPORT Answer hipModuleLaunchCooperativeKernel(const void *Handle, SIZES, unsigned DynamicLds,
                                                   Stream *Queue, void **Arguments) {
  return asForModule(
      launch({Handle, SHAPE, DynamicLds, Arguments, nullptr, /*IsCooperative=*/true}, Queue));
}
HIP_EXPORT Answer hipExtModuleLaunchKernel(const void *Handle, SIZES, size_t DynamicLds,
                                           Stream *Queue, void **Arguments, void **Extra,
                                           Event *Start, Event *Stop) {
  return launch({Handle, SHAPE, DynamicLds, Arguments, Extra, false, /*CountsThreads=*/true}, Queue,
                Start, Stop);
}
// Before HIP 6 it was a C++ function.
HIP_ALIAS(
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j,
    hipExtModuleLaunchKernel);

#undef SIZES
#undef SHAPE

} // namespace wavefold::runtime

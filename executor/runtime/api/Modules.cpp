// Code that the program loads itself, from a file or from hipRTC.
#include "executor/runtime/FatBinary.h"
#include "executor/runtime/api/Handles.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

struct LoadedModule {
  FatBinary *Code;
};

Status loadModule(LoadedModule **Result, StringRef Bytes) {
  auto Gpu = Device::get();
  std::optional<uint64_t> Size = expectedToOptional(Bundle::sizeOf(Bytes));
  std::optional<Bundle> Parsed = expectedToOptional(Bundle::parse(Bytes));
  if (!Size || !Parsed)
    return InvalidImage;
  FatBinary &Added = Gpu->Binaries.emplace_back();
  Added.Bytes = Added.Copy = Bytes.take_front(*Size);
  if (Parsed->codeFor(Gpu->gpu()))
    return create(Result, {&Added});
  Gpu->warn("a module has no code for " + Gpu->gpu() + ", only for " + join(Parsed->gpus(), ", ") +
            "; --offload-arch chooses the GPU");
  Gpu->Binaries.pop_back();
  return NoBinaryForGpu;
}

} // namespace

HIP_EXPORT Answer hipModuleLoadData(LoadedModule **Result, const void *Image) {
  return Image ? loadModule(Result, bytesFrom(Image)) : InvalidValue;
}
/// The options are for NVIDIA's compiler.
HIP_ALIAS(hipModuleLoadDataEx, hipModuleLoadData);

HIP_EXPORT Answer hipModuleLoad(LoadedModule **Result, const char *Path) {
  if (!Path)
    return InvalidValue;
  auto File = MemoryBuffer::getFile(Path);
  return File ? loadModule(Result, (*File)->getBuffer()) : FileNotFound;
}

/// Its code stays, for the graphs that may still hold it.
HIP_EXPORT Answer hipModuleUnload(LoadedModule *Old) {
  auto Gpu = Device::get();
  if (!isLive(Old))
    return NotFound;
  Old->Code->IsRegistered = false;
  if (Old->Code->Loaded)
    for (const auto &Each : Old->Code->Loaded->Code.kernels())
      Gpu->Kernels.erase(&Each);
  return destroy(Old);
}

HIP_EXPORT Answer hipModuleGetFunction(const void **Handle, LoadedModule *From, const char *Name) {
  auto Gpu = Device::get();
  if (!Name || !isLive(From))
    return Name ? InvalidHandle : InvalidValue;
  const auto &Kernels = Gpu->load(*From->Code).Code.kernels();
  auto Found = Kernels.find(Name);
  if (Found == Kernels.end())
    return NotFound;
  Gpu->Kernels.try_emplace(&*Found, DeviceSymbol{From->Code, Name});
  return storeResult(Handle, &*Found);
}

HIP_EXPORT Answer hipModuleGetGlobal(void **Start, size_t *Size, LoadedModule *From,
                                     const char *Name) {
  auto Gpu = Device::get();
  if (!Name || !isLive(From))
    return Name ? InvalidHandle : InvalidValue;
  Module &Owner = Gpu->load(*From->Code);
  executor::Symbol Place = Owner.Code.symbols().lookup(Name);
  if (Place.IsVariable && Start)
    *Start = Owner.Image + Place.Offset;
  if (Place.IsVariable && Size)
    *Size = Place.Size;
  return require(Place.IsVariable, NotFound);
}

} // namespace wavefold::runtime

#include "executor/runtime/Device.h"

#include "executor/runtime/FatBinary.h"

#include "llvm/ADT/StringExtras.h"

#include <pthread.h>
#include <unistd.h>

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// What a program sees that has no kernels, unless the user chose.
constexpr const char *DefaultGpu = "gfx942";
/// The kernel allows a process about 65,000 mappings, and 128 TB of addresses.
constexpr uint64_t MaxFreed = 16'384, MaxFreedBytes = 16ull << 40;

void print(const Twine &Line) {
  // What the program printed comes first.
  fflush(stdout);
  fputs(("wavefold-verify: " + Line + "\n").str().c_str(), stderr);
}

} // namespace

Device::Device() {
  Log.open();
  std::atexit([] { get()->Log.noteExit(); });
  // A child gets the device between two launches, and a file of its own for its results.
  pthread_atfork([] { instance().Mutex.lock(); }, [] { instance().Mutex.unlock(); },
                 [] {
                   Device &Own = instance();
                   new (&Own.Mutex) std::recursive_mutex;
                   Own.Log = Journal(Own.Options.Folder);
                 });
}

Device &Device::instance() {
  // It is never destroyed, since the program's own destructors may still free memory.
  static Device *Instance = new Device;
  return *Instance;
}

Device::Locked Device::get() { return Locked(instance()); }

const std::string &Device::gpu() {
  if (!Gpu.empty())
    return Gpu;
  Gpu = Options.Gpu;
  // The program registers its code after that of its libraries.
  for (FatBinary &Binary : reverse(Binaries)) {
    if (!Gpu.empty() || !Binary.IsRegistered)
      continue;
    Expected<Bundle> Found = Bundle::parse(Binary.Bytes);
    if (!Found)
      stop(CannotRun, "the program: " + toString(Found.takeError()));
    std::vector<std::string> Names = Found->gpus();
    if (Names.size() > 1)
      print("note: running the code for " + Names.front() + "; --offload-arch chooses among " +
            join(Names, ", "));
    Gpu = Names.empty() ? "" : Names.front();
  }
  Gpu = gpuFor(Gpu.empty() ? DefaultGpu : Gpu);
  Log.noteGpu(Gpu);
  return Gpu;
}

const Processor &Device::processor() {
  if (Facts)
    return *Facts;
  StringRef Cpu = StringRef(gpu()).split(':').first;
  Expected<Decoder> Plain = Decoder::create(Cpu, Cpu.starts_with("gfx1") ? 32 : 64);
  if (!Plain)
    stop(CannotRun, toString(Plain.takeError()));
  return Facts.emplace(Plain->processor());
}

Module &Device::load(FatBinary &Binary) {
  if (Binary.Loaded)
    return *Binary.Loaded;
  if (Error Failure = Module::load(Binary.Bytes, gpu()).moveInto(Binary.Loaded))
    stop(CannotRun, "the program: " + toString(std::move(Failure)));
  Module &Loaded = *Binary.Loaded;
  Memory.map(Loaded.region(Region::Data));
  // On the device, a managed variable's symbol is a pointer to it.
  for (const auto &[Name, Bytes] : Binary.Managed)
    if (Symbol Pointer = Loaded.Code.symbols().lookup(Name); Pointer.Size == sizeof Bytes)
      std::memcpy(Loaded.Image + Pointer.Offset, static_cast<const void *>(&Bytes), sizeof Bytes);
  return Loaded;
}

uint64_t Device::capacity() const { return uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize(); }

void *Device::allocate(uint64_t Size, Allocation How, StringRef Origin) {
  uint8_t *Bytes = SaturatingAdd(Size, BytesInUse) > capacity() ? nullptr : allocatePages(Size);
  if (Bytes) {
    BytesInUse += Size;
    adopt(Bytes, Size, How, Origin);
  }
  return Bytes;
}

void Device::adopt(void *Bytes, uint64_t Size, Allocation How, StringRef Origin) {
  Allocations[Bytes] = How;
  Memory.map({reinterpret_cast<uint64_t>(Bytes), Size, static_cast<uint8_t *>(Bytes), Region::Data,
              ("allocation " + Twine(++AllocationCount) + " (" + Origin + ")").str()});
}

void Device::release(const void *Start) {
  const Region &Owner = *Memory.regionAt(reinterpret_cast<uint64_t>(Start));
  if (Allocations.extract(Start).mapped().Kind == Allocation::Registered)
    return Memory.unmap(Owner.Address);
  BytesInUse -= Owner.Size;
  FreedBytes += Owner.Size;
  Freed.emplace_back(Owner.Bytes, Owner.Size);
  retirePages(Owner.Bytes, Owner.Size);
  Memory.retire(Owner.Address);
  for (; Freed.size() > MaxFreed || FreedBytes > MaxFreedBytes; Freed.pop_front()) {
    FreedBytes -= Freed.front().size();
    freePages(Freed.front().data(), Freed.front().size());
    Memory.forget(reinterpret_cast<uint64_t>(Freed.front().data()));
  }
}

void Device::warn(const Twine &Text) { print("warning: " + Text); }

void Device::report(Verdict Level, const Twine &Text) {
  print("error: " + Text);
  Log.noteError(Level, Text.str());
}

void Device::stop(Verdict Level, const Twine &Text) {
  report(Level, Text);
  Log.noteStop();
  fflush(nullptr);
  _exit(Level);
}

} // namespace wavefold::runtime

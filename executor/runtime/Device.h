// The one GPU that a process sees: its memory, and the code that the program has registered.
#pragma once

#include "executor/runtime/Hostcalls.h"
#include "executor/runtime/Journal.h"
#include "executor/runtime/Module.h"

#include <deque>
#include <mutex>

namespace wavefold::runtime {

/// The GPU code of a source file, or of a whole program under -fgpu-rdc.
struct FatBinary {
  struct ManagedVariable {
    std::string Name;
    void *Bytes;
  };

  llvm::StringRef Bytes;
  std::vector<ManagedVariable> Managed = {};
  /// Null until it is needed.
  std::unique_ptr<Module> Loaded = nullptr;
  bool IsRegistered = true;
  /// Of a module that the program loaded itself, which Bytes then points to.
  std::string Copy = {};
};

/// A kernel or a variable.
struct DeviceSymbol {
  FatBinary *Owner;
  std::string Name;
  /// Where static kernels of the same name came from before.
  llvm::SmallVector<const FatBinary *, 0> Namesakes = {};
};

struct Allocation {
  enum Kinds { OnDevice, OnHost, Managed, Registered } Kind;
  unsigned Flags = 0;
};

class Device {
public:
  /// Holds the device's lock while it lives.
  class Locked {
  public:
    explicit Locked(Device &Held) : Held(Held), Guard(Held.Mutex) {}
    Device *operator->() const { return &Held; }
    Device &operator*() const { return Held; }

  private:
    Device &Held;
    std::lock_guard<std::recursive_mutex> Guard;
  };
  static Locked get();

  /// gfx942, gfx90a:xnack+
  const std::string &gpu();
  const executor::Processor &processor();
  Module &load(FatBinary &Binary);

  uint64_t capacity() const;
  /// Null if there is no room. Origin is the call that asked.
  void *allocate(uint64_t Size, Allocation How, llvm::StringRef Origin);
  /// Lets kernels reach memory that exists already.
  void adopt(void *Bytes, uint64_t Size, Allocation How, llvm::StringRef Origin);
  void release(const void *Start);

  void warn(const llvm::Twine &Text);
  void report(Verdict Level, const llvm::Twine &Text);
  /// Reports, and ends the process.
  [[noreturn]] void stop(Verdict Level, const llvm::Twine &Text);

  const Settings Options = Settings::fromEnvironment();
  Journal Log{Options.Folder};
  executor::GlobalMemory Memory;
  Hostcalls Requests{Memory};
  /// By where they start.
  std::map<const void *, Allocation> Allocations;
  uint64_t BytesInUse = 0;

  std::deque<FatBinary> Binaries;
  /// By the address that stands for them on the host.
  std::map<const void *, DeviceSymbol> Kernels, Variables;

private:
  Device();
  static Device &instance();

  std::recursive_mutex Mutex;
  std::string Gpu;
  std::optional<executor::Processor> Facts;
  uint64_t AllocationCount = 0;
  /// The latest allocations that were freed. No new one gets their addresses.
  std::deque<llvm::MutableArrayRef<uint8_t>> Freed;
  uint64_t FreedBytes = 0;
};

} // namespace wavefold::runtime

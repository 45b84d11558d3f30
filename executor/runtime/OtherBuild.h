// The build that --against names. Its kernels run in the program's process, on the program's memory
// and variables.
#pragma once

#include "executor/runtime/Device.h"

#include "llvm/Support/MemoryBuffer.h"

namespace wavefold::runtime {

/// A module of the program, and the module of the other build that has the same kernels.
class ModulePair {
public:
  /// Makes the other module use the program's variables.
  ModulePair(Device &Gpu, const Module &Ours, const Module &Theirs);

  /// The same place in the other build; any other address stays as it is.
  uint64_t toTheirs(uint64_t Address) const;
  /// Whether two words are pointers that mean the same, each in its own build.
  bool pointToSamePlace(uint64_t OurWord, uint64_t TheirWord) const;

  struct Match {
    llvm::StringRef Name;
    executor::Symbol Ours, Theirs;
  };
  /// The symbol of both builds that holds an address of the program's; null if there is none.
  const Match *matchAt(uint64_t Address) const;

  const Module &Ours, &Theirs;

private:
  /// By the offset in the program's image.
  std::map<uint64_t, Match> Matches;
};

struct Counterpart {
  const ModulePair *Modules;
  const executor::Kernel *Entry;
};

class OtherBuild {
public:
  explicit OtherBuild(Device &Gpu);
  /// Stops the process if there is none.
  Counterpart find(const DeviceSymbol &Kernel);

private:
  struct Binary {
    llvm::StringRef Path, File, Bytes;
    std::unique_ptr<Module> Loaded;
  };
  Counterpart search(const DeviceSymbol &Kernel);

  Device &Gpu;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Files;
  std::vector<Binary> Binaries;
  std::map<std::pair<const Module *, const Module *>, ModulePair> Pairs;
  std::map<std::pair<const FatBinary *, std::string>, Counterpart> Found;
};

/// The name that the source gives to a symbol.
std::string sourceName(llvm::StringRef Symbol);

} // namespace wavefold::runtime

// The build that --against names. Its kernels run in the program's process, on the program's memory
// and variables.
#pragma once

#include "executor/runtime/Device.h"

#include "llvm/Support/FileSystem.h"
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
  /// Stops the process if there is none. A module that the program loads itself is in neither build, and
  /// gives nothing.
  std::optional<Counterpart> find(const DeviceSymbol &Kernel);

private:
  struct Binary {
    llvm::StringRef Bytes;
    std::unique_ptr<Module> Loaded;
  };
  struct File {
    std::string Path;
    llvm::sys::fs::UniqueID Identity;
    /// Null until it is needed.
    std::unique_ptr<llvm::MemoryBuffer> Contents = nullptr;
    std::vector<Binary> Binaries = {};
  };
  Counterpart search(const DeviceSymbol &Kernel);
  void read(File &Next);
  /// The file that holds it, if the other build has that same file. Else null.
  const File *sharedFileOf(const FatBinary &Ours);
  const Module &load(Binary &Theirs, llvm::StringRef Path);
  Counterpart pairUp(const DeviceSymbol &Kernel, const Module &Theirs, llvm::StringRef Name);

  Device &Gpu;
  std::vector<File> Files;
  std::map<const FatBinary *, const File *> SharedFiles;
  /// Second copies of the code in shared files.
  std::map<const FatBinary *, Binary> Copies;
  std::map<std::pair<const Module *, const Module *>, ModulePair> Pairs;
  std::map<std::pair<const FatBinary *, std::string>, Counterpart> Found;
};

/// The name that the source gives to a symbol.
std::string sourceName(llvm::StringRef Symbol);

} // namespace wavefold::runtime

// What passes between wavefold-verify and the runtime in the program's processes: settings in the
// environment, and results in a file for each process, which is up to date however that ends.
#pragma once

#include "executor/state/Counts.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>
#include <set>

namespace wavefold::runtime {

/// The exit statuses of wavefold-verify. A later one overrides an earlier.
enum Verdict { NothingFound = 0, FoundFault = 1, CannotRun = 2 };

struct Settings {
  std::string Folder, Gpu;
  /// The files of the other build that hold GPU code.
  std::vector<std::string> Against;
  uint64_t MaxBlocks = UINT64_MAX;

  void putInEnvironment() const;
  static Settings fromEnvironment();
};

struct KernelFigures {
  uint64_t Launches = 0, DifferingLaunches = 0, ShortenedLaunches = 0;
  /// Those that the other build has no code for, and those that had not ended when their process did.
  uint64_t UncomparedLaunches = 0;
  int64_t UnfinishedLaunches = 0;
  uint64_t Races = 0;
  executor::Counts Program, Against;

  KernelFigures &operator+=(const KernelFigures &More);
};

struct Results {
  Verdict Worst = NothingFound;
  /// How many processes used the runtime, and how many of those reached exit().
  unsigned Processes = 0, Exits = 0;
  std::set<int> ProcessIds;
  /// Whether the runtime ended a process.
  bool Stopped = false;
  std::string Gpu;
  std::vector<std::string> Errors;
  /// By symbol.
  std::map<std::string, KernelFigures> Kernels;

  static llvm::Expected<Results> read(llvm::StringRef Folder);
};

class Journal {
public:
  explicit Journal(std::string Folder) : Folder(std::move(Folder)) {}
  /// The first note does this too. It ends the process if it fails.
  void open();

  void noteGpu(llvm::StringRef Name) { append({Record::Gpu}, Name); }
  void noteError(Verdict Level, llvm::StringRef Text) { append({Record::Error, Level}, Text); }
  void noteStop() { append({Record::Stop}, ""); }
  void noteExit() { append({Record::Exit}, ""); }
  void add(llvm::StringRef Kernel, const KernelFigures &More);
  KernelFigures figuresOf(llvm::StringRef Kernel) const {
    return Kernels.lookup(Kernel).second.Figures;
  }

private:
  friend Results;
  /// Followed in the file by its text.
  struct Record {
    enum Kinds { Gpu, Error, Stop, Exit, Kernel } Kind = Kernel;
    Verdict Level = NothingFound;
    KernelFigures Figures = {};
    uint64_t TextSize = 0;
  };
  void append(Record New, llvm::StringRef Text);
  void write(uint64_t Offset, const void *Bytes, size_t Count) const;

  std::string Folder;
  int File = -1;
  uint64_t Size = 0;
  /// Each with its place in the file.
  llvm::StringMap<std::pair<uint64_t, Record>> Kernels;
};

} // namespace wavefold::runtime

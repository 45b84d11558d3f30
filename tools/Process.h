// Temporary files and child processes.
#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileUtilities.h"

namespace wavefold {

/// Empty if the file cannot be read.
std::string contentsOf(llvm::StringRef Path);

class TemporaryFile {
public:
  explicit TemporaryFile(llvm::StringRef Extension, llvm::StringRef Contents = "");
  std::string path() const { return Path.str().str(); }
  std::string read() const { return contentsOf(Path); }

  std::error_code Failure;

private:
  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
};

struct Finished {
  int Status;
  /// Standard output and standard error together.
  std::string Output;
};

/// The first word is the program's path. It fails if no temporary file can be made, so that callers
/// need not check their own. With 0 seconds it waits for ever.
Finished execute(llvm::ArrayRef<std::string> Command, unsigned SecondsToWait = 300);

} // namespace wavefold

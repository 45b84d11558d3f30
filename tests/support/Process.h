// Temporary files and child processes.
#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileUtilities.h"

namespace wavefold::test {

/// Empty if the file cannot be read.
std::string contentsOf(llvm::StringRef Path);

class TemporaryFile {
public:
  explicit TemporaryFile(llvm::StringRef Extension, llvm::StringRef Contents = "");
  std::string path() const { return Path.str().str(); }

private:
  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
};

struct Finished {
  int Status;
  /// Standard output and standard error together.
  std::string Output;
};

/// The first word is the program's path.
Finished execute(llvm::ArrayRef<std::string> Command);

} // namespace wavefold::test

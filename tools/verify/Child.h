// Starts programs with the executor in place of HIP's runtime.
#pragma once

#include "llvm/Support/Error.h"

#include <map>

namespace wavefold::verify {

/// Sets this process's environment so that its children load the runtime that is beside the tool.
llvm::Error preloadRuntime(const char *ToolName);

/// The shared libraries that a program starts with. The program is not run.
llvm::Expected<std::vector<std::string>> librariesOf(llvm::StringRef Program);

/// Those of a program and its shared libraries that hold GPU code, in the order in which they
/// would start. The program is not run.
llvm::Expected<std::vector<std::string>> filesWithGpuCode(llvm::StringRef Program);

struct Ending {
  int Status = 0, Signal = 0;

  bool succeeded() const { return Status == 0 && Signal == 0; }
  /// "exited with status 3"
  std::string str() const;
};

struct Endings {
  Ending Program;
  /// By process id, those of the processes that outlived their parents.
  std::map<int, Ending> Orphans;
  /// Whether a signal came while some were still running.
  bool LeftSome = false;
};

/// Waits for the program and all that it starts. A signal that would end this process goes to the
/// program instead.
llvm::Expected<Endings> runToEnd(llvm::ArrayRef<std::string> Command);

} // namespace wavefold::verify

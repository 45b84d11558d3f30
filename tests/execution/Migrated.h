// Runs wavefold-rewrite on a test's files.
#pragma once

#include "tests/support/Program.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace wavefold::test {

/// Files in a temporary folder, after `wavefold-rewrite --fix`.
class Migrated {
public:
  /// The last of \p Files is parsed, and may include the others.
  Migrated(std::initializer_list<std::pair<llvm::StringRef, Source>> Files) {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("wavefold", Folder));
    for (const auto &[Name, Input] : Files) {
      Main = (Folder + "/" + Name).str();
      std::error_code Failure;
      llvm::raw_fd_ostream(Main, Failure) << Input.Text;
    }
    std::vector<std::string> Command = compileCommand(Source::file(Main), {allGpus().front()});
    Command.front() = "--";
    // The filter keeps it from editing MiniHip.h.
    Command.insert(Command.begin(),
                   {WAVEFOLD_REWRITE, "--fix",
                    "--header-filter=" + llvm::Regex::escape(llvm::sys::path::filename(Folder)),
                    Main});
    llvm::SmallVector<llvm::StringRef> Arguments(Command.begin(), Command.end());
    Status = llvm::sys::ExecuteAndWait(Arguments.front(), Arguments, std::nullopt, {"", "", ""});
  }
  ~Migrated() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder)); }

  llvm::SmallString<128> Folder;
  std::string Main;
  int Status;
};

} // namespace wavefold::test

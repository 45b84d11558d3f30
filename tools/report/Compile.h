// Runs Clang on a job's file.
#pragma once

#include "tools/report/Job.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileUtilities.h"

namespace wavefold::report {

/// A temporary file that is read once its writer has finished.
class Capture {
public:
  Capture();
  llvm::StringRef path() const { return Path; }
  llvm::Expected<std::string> read() const;

private:
  llvm::SmallString<128> Path;
  std::error_code Failure;
  llvm::FileRemover Remover;
};

class Compiler {
public:
  /// Each file that a compile includes is added to \p Headers, even if that compile fails.
  Compiler(const Job &What, llvm::StringRef Clang, std::vector<std::string> &Headers)
      : What(What), Clang(Clang), Headers(Headers) {}

  /// These write the assembly, and give what Clang printed.
  llvm::Expected<std::string> buildStock(const Capture &Assembly,
                                         llvm::ArrayRef<std::string> More = {}) const;
  llvm::Expected<std::string> buildWithPlugin(const Capture &Assembly,
                                              llvm::ArrayRef<std::string> More) const;
  /// Gives the bytes of a code object. What other files define stays unresolved.
  llvm::Expected<std::string> link(const Capture &Assembly) const;

  const Job &What;

private:
  llvm::Expected<std::string> build(const Capture &Assembly, bool WithPlugin,
                                    llvm::ArrayRef<std::string> First,
                                    llvm::ArrayRef<std::string> Last) const;

  llvm::StringRef Clang;
  std::vector<std::string> &Headers;
};

} // namespace wavefold::report

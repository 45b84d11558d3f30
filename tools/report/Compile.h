// Runs Clang on a job's file.
#pragma once

#include "tools/Process.h"
#include "tools/report/Job.h"

namespace wavefold::report {

class Compiler {
public:
  /// Each file that a compile includes is added to \p Headers, even if that compile fails.
  Compiler(const Job &What, llvm::StringRef Clang, std::vector<std::string> &Headers)
      : What(What), Clang(Clang), Headers(Headers) {}

  /// These write the assembly, and give what Clang printed.
  llvm::Expected<std::string> buildStock(const TemporaryFile &Assembly,
                                         llvm::ArrayRef<std::string> More = {}) const;
  llvm::Expected<std::string> buildWithPlugin(const TemporaryFile &Assembly,
                                              llvm::ArrayRef<std::string> More) const;
  /// Gives the bytes of a code object. What other files define stays unresolved.
  llvm::Expected<std::string> link(const TemporaryFile &Assembly) const;

  const Job &What;

private:
  llvm::Expected<std::string> build(const TemporaryFile &Assembly, bool WithPlugin,
                                    llvm::ArrayRef<std::string> First,
                                    llvm::ArrayRef<std::string> Last) const;

  llvm::StringRef Clang;
  std::vector<std::string> &Headers;
};

} // namespace wavefold::report

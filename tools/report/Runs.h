// Runs both builds of each changed kernel of a job.
#pragma once

#include "tools/report/Compile.h"

namespace wavefold::report {

struct BuiltFiles {
  const Compiler &Clang;
  const TemporaryFile &StockAssembly, &OurAssembly, &Signatures;
};

/// Gives each chosen kernel among \p Functions its verdict.
void runKernels(llvm::MutableArrayRef<Comparison> Functions, const BuiltFiles &Files,
                const Settings &Chosen, Progress &Status);

} // namespace wavefold::report

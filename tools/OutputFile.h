// Writes a file that a tool's option names.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace wavefold {

/// Fails for a source file, which is what `--html a.hip b.hip` would name, and for a file of flags.
llvm::Error checkOutputPath(llvm::StringRef Path);

/// Fails if \p Path, the value of \p Option, is one of \p Inputs under any name.
llvm::Error checkNotAnInput(llvm::StringRef Option, llvm::StringRef Path,
                            llvm::ArrayRef<std::string> Inputs);

/// Writes through a link, a pipe or a device, rather than replacing it. "-" is standard output.
llvm::Error writeOutput(llvm::StringRef Path, llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace wavefold

// Turns a build's compile command into the passes that parse the file for the host and each GPU.
#pragma once

#include "tools/HipCommand.h"
#include "clang/Basic/Diagnostic.h"

namespace wavefold {

/// The `-cc1` command lines of the build's own passes or, if \p OnlyGpu is not empty, the one for
/// that GPU. It reports a bad command to \p Diags.
std::vector<Arguments> passesOf(const clang::tooling::CompileCommand &Command,
                                llvm::StringRef OnlyGpu, clang::DiagnosticsEngine &Diags,
                                llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace wavefold

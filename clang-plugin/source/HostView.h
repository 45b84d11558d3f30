// Shows a GPU's compile the file as the host's compile sees it.
#pragma once

#include "clang/Frontend/CompilerInstance.h"

namespace wavefold {

/// Parses the file again, for the host and without the bodies of device and library functions. It
/// prints and writes nothing. \p Use gets what did parse, with locations of its own.
void withHostView(clang::CompilerInstance &Device,
                  llvm::function_ref<void(clang::ASTContext &)> Use);

} // namespace wavefold

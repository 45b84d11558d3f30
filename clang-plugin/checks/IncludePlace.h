// Where a file needs `#include <wavefold/wave.hpp>`.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace wavefold {

/// The offset for an #include that covers the uses from \p First to \p Last: at file scope, after
/// the leading includes of the innermost #if branch that holds them all. A header's guard is such
/// a branch, and so is the `#ifdef __HIPCC__` that keeps other compilers out. Nothing if the header
/// is already included. \p Source ends in a null byte.
std::optional<unsigned> includePlace(llvm::StringRef Source, unsigned First, unsigned Last);

} // namespace wavefold

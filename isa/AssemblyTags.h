// The comments by which wavefold's own inline assembly is known.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace wavefold {

/// All of it starts with this, which tells it from the user's.
inline constexpr llvm::StringLiteral AssemblyTag = "; wavefold";
/// In a block that only an unusual launch runs, such as a partial wave. wavefold-report counts those apart.
inline constexpr llvm::StringLiteral FallbackTag = "; wavefold fallback";

} // namespace wavefold

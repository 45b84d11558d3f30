// Puts passes into the code generator of an unmodified LLVM.
#pragma once

namespace wavefold {

/// Affects every code generator that the process creates afterwards. Only the first call counts,
/// whichever of wavefold's modules makes it.
void installCodeGenHooks();

} // namespace wavefold

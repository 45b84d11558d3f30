// The fix for a mask that is computed in 32 bits.
#pragma once

#include "clang-plugin/checks/Checker.h"

namespace wavefold {

/// Widens \p E to 64 bits, with every variable, shift and bit count that its value meets. The
/// values on wave32 stay the same. It gives no edit if the value goes anywhere else.
Fix widen(Checker &C, const Body &In, const clang::Expr &E);

} // namespace wavefold

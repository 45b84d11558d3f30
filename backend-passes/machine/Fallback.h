// How the lane rules ask for a run-time test of a full wave. To keep each block whole for LLVM, whose
// choice of addresses and fused operations depends on that, the IR computes both results and passes
// them through inline assembly. The machine pass makes a branch of it.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace wavefold {

/// The assembly's operands are N results, N fallback words tied to them, N words for a full wave, and
/// then those that the text goes on to name. Left as it is, it gives the fallback, which is right.
inline constexpr llvm::StringLiteral ChoiceTag = "; wavefold choice";
/// A mask that exec must equal, in place of all ones.
inline constexpr llvm::StringLiteral ExpectedOperand = " expected";
/// A mask that is 0 if a wave that fails the test needs no fallback after all. Objects
/// built with -fgpu-rdc hold this text, so it must not change.
inline constexpr llvm::StringLiteral PartialGroupsOperand = " ragged";

} // namespace wavefold

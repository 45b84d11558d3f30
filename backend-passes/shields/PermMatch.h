// Whether LLVM's matchPERM can make one v_perm_b32 of a 32-bit or. It must find one whole byte for
// each byte of the result. LLVM reshapes the code before it looks,
// so all doubt counts as a match.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace wavefold {

/// Whether \p I is an or, or LLVM will make it one.
bool joins(const llvm::Instruction &I);

/// \p FilledBytes gives a bit for each byte of an i32 that a shift has filled in.
bool mayBecomePermute(llvm::Instruction &Join,
                      llvm::function_ref<unsigned(llvm::Value *)> FilledBytes);

} // namespace wavefold

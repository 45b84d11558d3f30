// A vector of bytes that goes round a loop has a register for each byte. Packed code wants one.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class PHINode;
} // namespace llvm

namespace wavefold {

/// Gives each of \p Phis that holds bytes, and each phi connected to it, words to hold instead.
void packPhis(llvm::ArrayRef<llvm::PHINode *> Phis);

} // namespace wavefold

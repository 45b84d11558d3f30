// Finds the shortest code that puts given bits in given places.
#pragma once

#include "backend-passes/bits/Draft.h"

namespace wavefold {

/// Whether some source's bits stand in \p Wanted in reverse order.
bool hasMirroredBits(llvm::ArrayRef<Bit> Wanted);

/// Writes a value of type \p Ty with the bits \p Wanted, or returns null. With \p Scalar it uses
/// only what the scalar unit has.
llvm::Value *gather(Draft &Code, llvm::ArrayRef<Bit> Wanted, llvm::Type *Ty, bool Scalar);

} // namespace wavefold

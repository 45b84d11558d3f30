// What an instruction makes of its operands' known bits.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/KnownBits.h"

namespace llvm {
class Instruction;
class Type;
} // namespace llvm

namespace wavefold {

inline llvm::KnownBits unknownBits(unsigned Width) {
  llvm::KnownBits Unknown(Width);
  return Unknown;
}

/// Integers of up to 64 bits.
bool isTrackedInteger(const llvm::Type *Type);

/// The number of operands that transferKnownBits takes for \p I, or 0 if \p I is not a function of
/// a few tracked integers in its own lane.
unsigned transferOperands(llvm::Instruction &I);

/// Exact for constant operands. Unlike computeKnownBits it draws nothing from nsw and the like, so
/// the result holds even in a lane where the value goes unused and may be poison.
llvm::KnownBits transferKnownBits(llvm::Instruction &I, llvm::ArrayRef<llvm::KnownBits> Operands);

} // namespace wavefold

// What the operations on bytes, and the IR of the recipes, mean in Z3.
#pragma once

#include "backend-passes/packed/ByteOp.h"

#include <z3++.h>

namespace llvm {
class Value;
} // namespace llvm

namespace wavefold::test {

/// A byte as a 32-bit number.
inline z3::expr u(const z3::expr &Byte) { return z3::zext(Byte, 24); }
inline z3::expr s(const z3::expr &Byte) { return z3::sext(Byte, 24); }

inline z3::expr byteOf(const z3::expr &Whole, unsigned Index) {
  return Whole.extract(8 * Index + 7, 8 * Index);
}

/// What the operation asks of its operands, whatever the recipe.
z3::expr accepts(ByteOp Op, const z3::expr &A, const z3::expr &B, const z3::expr &C);

/// For Lookup, \p B is the table's 128 bits.
z3::expr resultOf(ByteOp Op, const z3::expr &A, const z3::expr &B, const z3::expr &C);

/// The bits of \p V, in which the function's arguments are \p Arguments. Fails the test for an
/// instruction that it does not know, or that may give poison.
z3::expr bitsOf(const llvm::Value *V, const z3::expr_vector &Arguments);

} // namespace wavefold::test

// HIP's shuffles, and the types that they move, for the idioms that use them.
#pragma once

#include "tests/random/Generator.h"

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace wavefold::test {

/// On the host, a value of any type is its bits.
struct Type {
  const char *Name;
  unsigned Bits;
  /// Null for integers and the struct.
  const llvm::fltSemantics *Float = nullptr;
  bool IsSigned = false;
  /// The bits that may be set. They keep a float finite and below 2.
  uint64_t Allowed = ~0ull;

  /// Whether __shfl takes the type as it is.
  bool isWord() const;
  Value fromWords(const Value &Low, const Value &High) const;
  Value random(Generator &G) const;
  /// A u32 in which every bit counts.
  Value toWord(const Value &X) const;
};

const Type &anyType(Generator &G, bool WithStruct = false);

enum Direction { Up, Down, Xor };

Value shuffled(Direction Way, const Value &X, unsigned Distance, unsigned Width,
               bool IsWord = true);
Value anyShuffle(Generator &G, const Value &X, bool IsWord = true);

} // namespace wavefold::test

// Reads one source of an arithmetic instruction, for all lanes at once.
#pragma once

#include "executor/instructions/Dpp.h"
#include "executor/instructions/Operations.h"

namespace wavefold::executor {

/// Some of the bits of a register.
struct Part {
  unsigned Shift = 0, Bits = 64;

  /// An SDWA select: BYTE_n, WORD_n or DWORD.
  static Part named(llvm::StringRef Name) {
    unsigned Bits = Name.starts_with("BYTE") ? 8 : Name.starts_with("WORD") ? 16 : 32;
    return {Bits == 32 ? 0 : (Name.back() - '0') * Bits, Bits};
  }
};

/// How a dot product arranges and negates the two halves of a source.
struct HalfPair {
  unsigned LowShift, HighShift;
  uint32_t Signs;
  bool IsBfloat;
};

struct Source {
  /// For a scalar register or a constant.
  uint64_t readUniform(Wave &W) const;
  /// Moves may be null.
  void read(Wave &W, const Dpp *Moves, WideBatch::Column &Values) const;
  /// For a type of at most 32 bits. The result may point into Spare.
  WordBatch::Column read(Wave &W, const Dpp *Moves, std::array<VectorRegister, 2> &Spare) const;
  bool isModified(unsigned Width) const {
    return Selected.Bits < Width || Kind.Bits != Width || Place.Absolute || Place.Negate;
  }

  Operand Place;
  Type Kind;
  Part Selected;
  std::optional<HalfPair> Pair = std::nullopt;
};

} // namespace wavefold::executor

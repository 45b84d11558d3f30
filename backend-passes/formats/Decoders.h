// The ways to turn small codes into floats. Decoders.cpp has one row for each.
#pragma once

#include "backend-passes/formats/CodeWriter.h"
#include "lowering/Target.h"

namespace wavefold {

struct Decoder;

/// A decoder with the numbers that make it give a table.
struct Decoding {
  const Decoder *By = nullptr;
  /// Half, bfloat or float.
  llvm::Type *Format = nullptr;
  const ValueTable *Table = nullptr;
  uint32_t Flip = 0;
  double Scale = 1, Bias = -0.0;
  unsigned ExponentBits = 0;
  /// For the GPU's own conversion.
  const llvm::fltSemantics *Native = nullptr;

  /// The codes for which it gives something else. They all have the bits RareBits in RareMask.
  llvm::SmallVector<uint32_t, 2> Exceptions = {};
  uint32_t RareMask = 0, RareBits = 0;

  unsigned width() const { return llvm::Log2_32(Table->size()); }
  llvm::StringRef description() const;
  /// Vector instructions that put its constants in registers.
  unsigned setUpCost(const Target &GPU) const;
  /// Gives a vector of two for each two of \p Codes. It is wrong for the Exceptions.
  llvm::SmallVector<llvm::Value *, 4> write(CodeWriter &Writer,
                                            llvm::ArrayRef<CodeField> Codes) const;
};

/// All whose own table equals \p Table, but for a few rare codes. That comparison is the proof.
llvm::SmallVector<Decoding, 4> decodingsOf(const ValueTable &Table, llvm::Type *Format,
                                           const llvm::Function &F, const Target &GPU);

} // namespace wavefold

// The types of operands, and how their bits become numbers.
#pragma once

#include "llvm/ADT/bit.h"

#include <cmath>
#include <cstdint>

namespace wavefold::executor {

/// Wide enough that rows compute with whole numbers: a carry is a bit, and clamping is a range.
using Number = __int128;

// APFloat would do for halves, but takes ten times as long as the rest of an instruction.
inline uint32_t halfToFloatBits(uint32_t Raw) {
  uint32_t Rest = (Raw & 0x7fff) << 13;
  uint32_t Scaled = llvm::bit_cast<uint32_t>(llvm::bit_cast<float>(Rest) * 0x1p112f);
  return (Raw & 0x8000) << 16 | Scaled | (Rest >= 0x7c00 << 13 ? 0x7f800000 : 0);
}
inline double halfToReal(uint16_t Raw) { return llvm::bit_cast<float>(halfToFloatBits(Raw)); }
uint16_t realToHalf(double Value);

inline double bfloatToReal(uint16_t Raw) { return llvm::bit_cast<float>(uint32_t(Raw) << 16); }
inline uint16_t realToBfloat(float Value) {
  uint32_t Raw = llvm::bit_cast<uint32_t>(Value);
  return std::isnan(Value) ? 0x7fc0 : (Raw + 0x7fff + (Raw >> 16 & 1)) >> 16;
}

struct Type {
  enum Classes { Unsigned, Signed, Float, LaneMask };
  Classes Class = Unsigned;
  unsigned Bits = 32;

  /// The low bits of Raw, extended as the type says.
  Number extend(uint64_t Raw) const {
    Raw <<= 64 - Bits;
    return Class == Signed ? Number(int64_t(Raw) >> (64 - Bits)) : Number(Raw >> (64 - Bits));
  }
  Number saturate(Number Value) const;

  double toReal(uint64_t Raw) const {
    return Bits == 32   ? llvm::bit_cast<float>(uint32_t(Raw))
           : Bits == 64 ? llvm::bit_cast<double>(Raw)
                        : halfToReal(Raw);
  }
  /// Rounds to nearest, ties to even. There is one NaN, so that the order of sources cannot show.
  uint64_t fromReal(double Value) const {
    if (std::isnan(Value))
      Value = NAN;
    return Bits == 32   ? llvm::bit_cast<uint32_t>(float(Value))
           : Bits == 64 ? llvm::bit_cast<uint64_t>(Value)
                        : realToHalf(Value);
  }
};

} // namespace wavefold::executor

#include "executor/state/Type.h"

#include <algorithm>

using namespace llvm;

namespace wavefold::executor {

Number Type::saturate(Number Value) const {
  Number Least = Class == Signed ? -(Number(1) << (Bits - 1)) : 0;
  return std::clamp(Value, Least, Least + (Number(1) << Bits) - 1);
}

uint16_t realToHalf(double Value) {
  uint16_t Sign = std::signbit(Value) << 15;
  double Magnitude = std::fabs(Value);
  if (std::isnan(Value))
    return 0x7e00;
  if (Magnitude >= 65520)
    return Sign | 0x7c00;
  // In a sum with 2^42 times the half's own scale, the last bit is the half's last.
  uint64_t Exponent = std::max<uint64_t>(bit_cast<uint64_t>(Magnitude) >> 52, 1023 - 14);
  uint64_t Units = bit_cast<uint64_t>(Magnitude + bit_cast<double>((Exponent + 42) << 52)) & 0xfff;
  return Sign | (((Exponent - (1023 - 14)) << 10) + Units);
}

} // namespace wavefold::executor

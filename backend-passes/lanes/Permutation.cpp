#include "backend-passes/lanes/Permutation.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace wavefold {

std::optional<Permutation> permutationOf(const ShuffleCall &Shuffle, LaneMask Lanes,
                                         const LaneTables &Tables, const Target &GPU) {
  Value *Address = Shuffle.address();
  const LaneTable *Table = Tables.find(Address);
  KnownBits Everywhere = Table ? KnownBits() : computeKnownBits(Address, Shuffle.getDataLayout());
  unsigned Span = Shuffle.span(GPU);
  Permutation Result;
  Result.fill(ReadsAnything);
  for (unsigned Lane = 0; Lane < GPU.waveSize(); ++Lane) {
    if (!(Lanes & laneBit(Lane)))
      continue;
    // The hardware ignores the bits above the span.
    KnownBits Source = (Table ? (*Table)[Lane] : Everywhere)
                           .extractBits(Log2_32(Span), Shuffle.isBpermute() ? 2 : 0);
    if (!Source.isConstant())
      return std::nullopt;
    Result[Lane] = (Lane & -Span) | Source.getConstant().getZExtValue();
  }
  return Result;
}

} // namespace wavefold

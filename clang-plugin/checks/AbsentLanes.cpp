// if (threadIdx.x < 32) __shfl_sync(~0ull, ...)  -->  __shfl_sync(__activemask(), ...)
#include "clang-plugin/checks/Checker.h"

using namespace clang;

namespace wavefold {

/// A lane of \p Mask that is missing from some wave of which another lane is there.
static std::optional<unsigned> absentLane(uint64_t Mask, const Threads &Present,
                                          unsigned WaveSize) {
  uint64_t Lanes = llvm::maskTrailingOnes<uint64_t>(WaveSize);
  for (unsigned First = 0; First < MaxBlockThreads; First += WaveSize) {
    uint64_t There = (Present >> First & Threads(Lanes)).to_ullong(),
             Absent = Mask & Lanes & ~There;
    if (There && Absent)
      return llvm::countr_zero(Absent);
  }
  return std::nullopt;
}

void checkAbsentLanes(Checker &C) {
  C.forEachWaveCall([&](const Body &In, const WaveCall &Found) {
    if (!Found.usesMask() || Found.hasNarrowMask())
      return;
    Numbers Mask = C.Numbers.numbersOf(*Found.Mask);
    if (Mask.All.size() != 1 || !C.PresentThreads.wavesFollowX(In))
      return;
    for (const Threads &Way : C.PresentThreads.waysTo(In, *Found.Call)) {
      std::optional<unsigned> Lane = absentLane(Mask.All.front(), Way, C.WaveSize);
      if (!Lane)
        continue;
      Fix Remedy = C.fix();
      if (Mask.is(-1) && !Found.Mask->HasSideEffects(C.Context))
        Remedy.replacePart(*Found.Call, Found.Mask->getSourceRange(), "__activemask()");
      return C.reportAtCall(*Found.Call,
                            "this mask names lane " + Twine(*Lane) + ", which is not here on wave" +
                                Twine(C.WaveSize) + ", and HIP traps on that; use __activemask()",
                            Remedy);
    }
  });
}

} // namespace wavefold

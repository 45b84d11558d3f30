#include "executor/observers/WriteLog.h"

#include <algorithm>

namespace wavefold::executor {

void ByteSet::insertAnywhere(uint64_t Address, uint64_t Size) {
  while (Size != 0) {
    if (!Last || LastNumber != Address / PageSize) {
      LastNumber = Address / PageSize;
      Last = &Pages[LastNumber];
    }
    uint64_t Taken = std::min(Size, 64 - Address % 64);
    (*Last)[Address % PageSize / 64] |= ~0ull >> (64 - Taken) << Address % 64;
    Address += Taken;
    Size -= Taken;
  }
}

unsigned ByteSet::bytesOfWord(uint64_t Address) const {
  auto Found = Pages.find(Address / PageSize);
  return Found == Pages.end() ? 0 : Found->second[Address % PageSize / 64] >> Address % 64 & 15;
}

void ByteSet::moveInto(ByteSet &Other) {
  if (Pages.empty())
    return;
  Other.Pages.merge(Pages);
  for (const auto &[Number, Bits] : Pages) {
    Page &Both = Other.Pages[Number];
    std::transform(Bits.begin(), Bits.end(), Both.begin(), Both.begin(), std::bit_or());
  }
  Pages.clear();
  Last = nullptr;
}

void WriteLog::startBlock(unsigned WaveCount) {
  passBarrier();
  BeforeBarrier.moveInto(EarlierBlocks);
  FollowsEarlierBlocks = false;
  Waves.resize(WaveCount);
}

void WriteLog::passBarrier() {
  for (SinceBarrier &Each : Waves) {
    Each.Written.moveInto(BeforeBarrier);
    Each.FollowsOthers = false;
  }
}

unsigned WriteLog::writtenBefore(unsigned Wave, uint64_t Address) const {
  unsigned Bytes = BeforeBarrier.bytesOfWord(Address) | Waves[Wave].Written.bytesOfWord(Address);
  if (Waves[Wave].FollowsOthers)
    for (const SinceBarrier &Each : Waves)
      Bytes |= Each.Written.bytesOfWord(Address);
  return FollowsEarlierBlocks ? Bytes | EarlierBlocks.bytesOfWord(Address) : Bytes;
}

} // namespace wavefold::executor

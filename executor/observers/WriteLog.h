// Which bytes of global memory a launch has written, and which of those writes a wave is entitled
// to see. The scalar cache is refreshed only between launches, so a scalar load may miss them.
//
// A write that nothing orders before the load is left out: on a GPU it might as well come later.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace wavefold::executor {

class ByteSet {
public:
  ByteSet() = default;
  ByteSet(ByteSet &&) = default;
  ByteSet &operator=(ByteSet &&) = default;

  void insert(uint64_t Address, unsigned Size) {
    if (Last && LastNumber == Address / PageSize && Address % 64 + Size <= 64)
      (*Last)[Address % PageSize / 64] |= ~0ull >> (64 - Size) << Address % 64;
    else
      insertAnywhere(Address, Size);
  }
  /// A bit for each of the four bytes at an aligned address.
  unsigned bytesOfWord(uint64_t Address) const;
  void moveInto(ByteSet &Other);

private:
  static constexpr unsigned PageSize = 1024;
  using Page = std::array<uint64_t, PageSize / 64>;
  void insertAnywhere(uint64_t Address, uint64_t Size);

  std::unordered_map<uint64_t, Page> Pages;
  Page *Last = nullptr;
  uint64_t LastNumber = 0;
};

class WriteLog {
public:
  void startBlock(unsigned WaveCount);
  void passBarrier();
  void write(unsigned Wave, uint64_t Address, unsigned Size) {
    Waves[Wave].Written.insert(Address, Size);
  }
  /// The wave has read what may be a flag from another wave of its block. A fence of that scope
  /// leaves no trace in the code.
  void mayHaveReadFlag(unsigned Wave) { Waves[Wave].FollowsOthers = true; }
  /// A wave of the block has passed an acquire fence of the device's scope.
  void acquire() { FollowsEarlierBlocks = true; }

  /// A bit for each byte of an aligned word that was written before, as the wave sees it.
  unsigned writtenBefore(unsigned Wave, uint64_t Address) const;

private:
  struct SinceBarrier {
    ByteSet Written;
    bool FollowsOthers = false;
  };
  std::vector<SinceBarrier> Waves;
  ByteSet BeforeBarrier, EarlierBlocks;
  bool FollowsEarlierBlocks = false;
};

} // namespace wavefold::executor

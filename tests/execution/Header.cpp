// Every function of <wavefold/wave.hpp> gives the value that arithmetic on the host gives.
#include "tests/support/Program.h"

#include <random>

using namespace llvm;

namespace wavefold::test {
namespace {

struct Input {
  uint64_t Value, Mask;
  uint32_t Active, Key, Lane, Length;
};

/// The last wave is partial.
const Dim3 Block(35, 3);
constexpr unsigned Threads = 105;

std::vector<Input> inputs(unsigned ActiveInEight, unsigned Keys, unsigned WaveSize) {
  std::mt19937_64 Random(ActiveInEight * 8 + Keys);
  std::vector<Input> All(Threads);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    uint64_t Masks[] = {Random(), 0, ~0ULL, 1ULL << Random() % 64};
    All[Thread] = {
        Random(),   Masks[Thread % 4], Random() % 8 < ActiveInEight, uint32_t(Random() % Keys),
        /*Lane=*/0, Thread % 65};
  }
  for (unsigned Start = 0; Start < Threads; Start += WaveSize) {
    MutableArrayRef<Input> Wave = MutableArrayRef(All).drop_front(Start).take_front(WaveSize);
    unsigned Source = Wave.size() - 1 - Random() % 8;
    Wave[Source].Active = true;
    for (Input &In : Wave)
      In.Lane = Source;
  }
  return All;
}

uint64_t mirrored(uint64_t Value, unsigned Bits) {
  uint64_t Result = 0;
  for (unsigned Bit = 0; Bit < Bits; ++Bit)
    Result = Result << 1 | (Value >> Bit & 1);
  return Result;
}

/// The fields of a word, eight bits apart.
uint64_t bytes(uint64_t A, uint64_t B, uint64_t C, uint64_t D = 0) {
  return A | B << 8 | C << 16 | D << 24;
}
uint64_t flags(bool A, bool B, bool C, bool D = false) { return A | B << 1 | C << 2 | D << 3; }

std::vector<uint64_t> expected(ArrayRef<Input> All, unsigned Thread, unsigned WaveSize) {
  unsigned Lane = Thread % WaveSize;
  ArrayRef<Input> Wave = All.drop_front(Thread - Lane).take_front(WaveSize);
  const Input &In = Wave[Lane];
  auto Where = [&](auto Holds) {
    uint64_t Lanes = 0;
    for (unsigned Other = 0; Other < Wave.size(); ++Other)
      Lanes |= uint64_t(Wave[Other].Active && Holds(Wave[Other])) << Other;
    return Lanes;
  };
  uint64_t Active = Where([](const Input &) { return true; });
  uint64_t Odd = Where([](const Input &Other) { return Other.Value & 1; });
  uint64_t Twos = Where([](const Input &Other) { return Other.Key == 2; });
  uint64_t Peers = Where([&](const Input &Other) { return Other.Key == In.Key; });
  uint64_t Full = maskTrailingOnes<uint64_t>(WaveSize), Mask = In.Mask & Full;
  uint64_t Below = maskTrailingOnes<uint64_t>(Lane), UpTo = maskTrailingOnes<uint64_t>(Lane + 1);
  uint64_t First = Wave[countr_zero(Active)].Value, Value = In.Value;
  auto Byte = [&](unsigned Index) { return First >> 8 * Index & 255; };
  return {
      bytes(WaveSize, Lane, Thread / WaveSize, divideCeil(Threads, WaveSize)),
      Active,
      Odd,
      flags(Twos, !Twos, Odd == Active, !(Active & Below)),
      flags(Peers == Active, Peers == Active, has_single_bit(Active)),
      Peers,
      Peers,

      1ULL << Lane,
      Below,
      UpTo,
      Full & ~UpTo,
      Full & ~Below,
      flags(Mask >> Lane & 1, Mask >> In.Lane & 1, Mask),
      bytes(popcount(Mask), Mask ? countr_zero(Mask) + 1 : 0, bit_width(Mask)),
      rotl(Mask, 32),
      (((~Mask & Value) | ((Mask & (Mask - 1)) ^ Mask << 3)) & Full) >> 1,

      bytes(popcount(Active & Below), popcount(Odd & Below), popcount(Mask & Below),
            popcount(Mask & Below) + 100),
      bytes(popcount(Active & UpTo), popcount(Odd & UpTo), popcount(Mask & UpTo)),

      First,
      uint64_t(int16_t(First)),
      Byte(0) + Byte(1) + Byte(2) + 4 + Byte(7),
      Wave[In.Lane].Value + Wave[In.Lane].Key,

      Wave[In.Lane].Value,

      mirrored(Value, 8) | mirrored(Value, 16) << 8 | mirrored(Value, 32) << 24,
      mirrored(Value, 64),
      mirrored(Value, In.Length),
      mirrored(Value, In.Length / 2),
      mirrored(Value, In.Length / 8),
  };
}

using Header = BuildTest;

TEST_P(Header, EveryFunctionGivesItsValue) {
  Program Code = program(Source::file("tests/execution/kernels/header.hip"));
  for (auto [ActiveInEight, Keys] : {std::pair(8, 3), {8, 1}, {4, 20}, {1, 2}, {0, 3}}) {
    const std::vector<Input> In = inputs(ActiveInEight, Keys, waveSize());
    unsigned Stride = expected(In, 0, waveSize()).size();
    std::vector<uint64_t> Out(Threads * Stride, Unwritten);
    ASSERT_TRUE(Code.launch("header", Launch(1, Block), {Out, In, Stride}));
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      ASSERT_EQ(ArrayRef(Out).slice(Thread * Stride, Stride).vec(),
                In[Thread].Active ? expected(In, Thread, waveSize())
                                  : std::vector<uint64_t>(Stride, Unwritten))
          << "thread " << Thread << ", " << ActiveInEight << " in 8 lanes active";
  }
}

std::vector<Build> headerBuilds() {
  std::vector<Build> All = builds(allGpus(), {Stock, Plugin});
  append_range(All, builds(gpusNamed("gfx900 gfx1100"), {Stock, Plugin}, {0}));
  return All;
}

WAVEFOLD_TEST_BUILDS(Header, headerBuilds());

} // namespace
} // namespace wavefold::test

// What is new in HIP 7. CurrentHip.cpp puts HIP's headers or their look-alikes first.
#include <wavefold/wave.hpp>

#define KERNEL(Name, ...)                                                                          \
  extern "C" __VA_ARGS__ __global__ void Name(unsigned *__restrict out,                            \
                                              const unsigned *__restrict in)

namespace cg = cooperative_groups;

KERNEL(half_wave_sum) {
  unsigned sum = in[threadIdx.x];
  for (int bits = warpSize / 4; bits; bits /= 2)
    sum += __shfl_xor(sum, bits);
  out[threadIdx.x] = sum;
}

KERNEL(word_of_wave, WAVEFOLD_BLOCK_1D) { out[threadIdx.x] = in[threadIdx.x / warpSize]; }

KERNEL(from_leader) {
  unsigned word;
  if (threadIdx.x % 32 == 0)
    word = in[0] + 1;
  out[threadIdx.x] = __shfl(word, 0, 32);
}

KERNEL(synced) {
  unsigned word = in[threadIdx.x];
  if (threadIdx.x % 8 < 6)
    word += __shfl_xor_sync(__activemask(), word, 1);
  word ^= __shfl_xor_sync(~0ull, word, 4);
  out[threadIdx.x] = word + __builtin_popcountll(__ballot_sync(~0ull, in[threadIdx.x] & 1));
}

KERNEL(tiles) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  unsigned thread = tile.meta_group_rank() * 16 + tile.thread_rank(), sum = in[thread];
  for (unsigned distance = 8; distance; distance /= 2)
    sum += tile.shfl_down(sum, distance);
  out[thread] = tile.shfl(sum, 0) ^ tile.ballot(in[thread] & 1);
}

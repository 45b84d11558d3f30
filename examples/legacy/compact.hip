// Packs the odd values of one block to the front of `out`, in order.
#include "wave_utils.h"

#include <wavefold/config.hpp>

extern "C" WAVEFOLD_BLOCK(block_threads) __global__
    void compact(unsigned *out, const unsigned *in) {
  __shared__ unsigned totals[block_waves];
  int wave = __builtin_amdgcn_readfirstlane(threadIdx.x / warpSize);
  unsigned value = in[threadIdx.x];
  unsigned long long odd = __builtin_amdgcn_uicmp(value & 1, 0, 33);
  if (lane() == 0)
    totals[wave] = __popcll(odd);
  __syncthreads();

  unsigned position = lanes_below(odd);
  for (int earlier = 0; earlier < block_waves; ++earlier)
    position += earlier < wave ? totals[earlier] : 0;
  if (value & 1)
    out[position] = value;
}

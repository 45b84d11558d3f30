// Both kernels are right on wave32 and wrong on wave64.
#include "wave_utils.h"

/// For each thread, the number of odd values before it in its wave.
extern "C" __global__ void odd_before(unsigned *out, const unsigned *in) {
  unsigned odd = __ballot(in[threadIdx.x] & 1);
  out[threadIdx.x] = __popc(odd & ((1u << lane()) - 1));
}

/// For each thread with an odd value, the number of odd values in its wave.
extern "C" __global__ void odd_in_wave(unsigned *out, const unsigned *in) {
  if (in[threadIdx.x] & 1)
    out[threadIdx.x] = __popc(__builtin_amdgcn_read_exec_lo());
}

// A vote as the device library of ROCm 6.4 writes it.
// GPU: gfx942 gfx1201 gfx1250
// Block: 100
#include "tests/support/MiniHip.h"

extern "C" __device__ inline bool __ockl_wfany_i32(int holds) {
  asm volatile("" : "=v"(holds) : "0"(holds));
  return __ballot(holds);
}

KERNEL(k) { out[threadIdx.x] = __ockl_wfany_i32(in[threadIdx.x] % 64 == 0); }

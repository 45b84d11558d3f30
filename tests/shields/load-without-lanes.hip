// LLVM runs a scalar load in a short branch that no lane takes, where it can fault.
// GPU: gfx942
// Block: 128
// In: 50 3
// Out: 50 51 52 0xdeadbeef
// Stock: the wave reads 4 bytes out of bounds
// Since: 20
#include "reproducer.h"

KERNEL(k) {
  u32 t = threadIdx.x, count = in[1], word, wave = __builtin_amdgcn_readfirstlane(t / 64);
  const u32 *address = in + (wave << 16);
  if (t < count)
    word = *address;
  __syncthreads();
  if (t < count)
    out[t] = word + t;
  out[128 + t] = reinterpret_cast<u64>(address) >> 20;
}

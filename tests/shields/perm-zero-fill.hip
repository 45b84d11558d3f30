// When LLVM merges a permute with an or, it takes a shift's zeros for bytes of the shifted value.
// GPU: gfx942
// Block: 1
// In: 0x11223344 0x55667788
// Out: 0x88007788
// Stock: out[0] is 0x88337788,
// Flags: -fplugin-arg-wavefold-disable=permute
#include "reproducer.h"

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[1 + threadIdx.x];
  out[0] = __builtin_amdgcn_perm(a >> 16, b, 0x0c070100) | b << 24;
}

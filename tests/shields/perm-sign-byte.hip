// Stock LLVM selects a v_perm_b32 that takes byte 0 of a where the sign byte belongs.
// GPU: gfx900 gfx942 gfx1030 gfx1100 gfx1201
// Block: 1
// In: 0x1122b344 0x556677c8
// Out: 0xc8556600
// Stock: out[0] is 0xc8556644,
// Flags: -fplugin-arg-wavefold-disable=permute
#include "tests/support/MiniHip.h"

static __device__ __attribute__((noinline)) u32 gather(int a, u32 b) {
  return u32(a >> 8) >> 24 | (b & 0xff0000) >> 8 | (b >> 24) << 16 | (b & 0xff) << 24;
}

KERNEL(k) { out[0] = gather(in[0], in[1]); }

// When LLVM folds a DPP move that is half of a register pair, it loses track of the halves.
// GPU: gfx900 gfx942 gfx1100
// Block: 2
// In: 1 2 3 4
// Out: 3 2 4 1
// Stock: out[1] is
// Flags: -mllvm -disable-peephole
#include "reproducer.h"

KERNEL(k) {
  u32 t = threadIdx.x;
  u64 pair = u64(neighbour(in[t])) << 32 | in[2 + t];
  reinterpret_cast<u64 *>(out)[t] = pair;
  reinterpret_cast<u64 *>(out)[2 + t] = pair & reinterpret_cast<const u64 *>(in)[2 + t];
}

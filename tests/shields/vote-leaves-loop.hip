// LLVM takes "no lane voted" for uniform after a loop that lanes leave in different turns.
// GPU: gfx90a
// Block: 4
// In: 1 2 3 4 2
// Out: 1 1 1 1
// Stock: out[2] is 0x0,
#include "reproducer.h"

KERNEL(k) {
  u32 turns = in[threadIdx.x], mark = in[4], turn = 0;
  bool none;
  do
    none = __ballot(turn == mark) == 0;
  while (++turn < turns);
  out[threadIdx.x] = __ballot(none) != 0;
}

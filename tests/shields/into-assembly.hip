// LLVM puts no wait states before inline assembly that needs them.
// GPU: gfx90a
// Block: 2
// In: 5 6
// Out: 0 6
// Stock: 2 must follow the vector write
#include "reproducer.h"

KERNEL(k) {
  u32 x = neighbour(in[threadIdx.x]), y;
  asm volatile("v_mov_b32_dpp %0, %1 row_shr:1 bound_ctrl:1" : "=v"(y) : "v"(x));
  out[threadIdx.x] = y;
}

// LLVM counts the wait states before a DPP move along the longer of two paths.
// GPU: gfx942
// Block: 2
// In: 5 6 1 0
// Out: 7 6
// Stock: 2 must follow the vector write
#include "reproducer.h"

KERNEL(k) {
  u32 *own = out + threadIdx.x, x = in[threadIdx.x], adds = in[2], stores = in[3];
  asm volatile("" : "+v"(own), "+v"(x));
  if (adds) {
    x += 1;
    if (stores)
      own[2] = x;
  }
  *own = neighbour(x);
}

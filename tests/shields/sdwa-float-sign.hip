// LLVM folds a sign extension into a float operand, where the same bit negates.
// GPU: gfx942
// Block: 1
// In: 0x00020000 0x3f800000
// Out: 2
// Stock: out[0] is 0x80000002,
// Until: 20
#include "reproducer.h"

KERNEL(k) {
  int a = in[threadIdx.x];
  asm volatile("" : "+v"(a));
  float product =
      __builtin_bit_cast(float, a >> 16) * __builtin_bit_cast(float, in[1 + threadIdx.x]);
  out[0] = __builtin_bit_cast(u32, product);
}

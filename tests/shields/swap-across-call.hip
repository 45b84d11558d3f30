// LLVM makes a swap of three moves, though assembly or a call between them changes the spare register.
// GPU: gfx942
// Block: 1
// In: 5 20
// Out: 622
// Stock: out[0] is 0x208,
// Until: 22
#include "reproducer.h"

static __attribute__((device, noinline)) u32 plusTwo(u32 x) { return x + 2; }

KERNEL(k) {
  u32 x = in[0], y = in[1];
  asm volatile("" : "+{v21}"(x), "+{v22}"(y));
  asm volatile("v_add_u32 v20, 1, v20" : "+{v20}"(x));
  asm volatile("" : "+{v21}"(y), "+{v22}"(x));
  y = plusTwo(y);
  asm volatile("" : "+{v21}"(x), "+{v22}"(y));
  out[0] = x * 100 + y;
}

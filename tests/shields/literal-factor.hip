// In a multiply-add of a double and two constants, LLVM uses a literal that it cannot encode.
// GPU: gfx90a gfx942
// Block: 1
// In: 2
// Out: 0x3fe00000
// Stock: VOP3 instruction uses literal
#include "reproducer.h"

KERNEL(k) {
  double x = __builtin_fma(double(in[threadIdx.x]), 12, -23.5);
  out[0] = as<u64>(__builtin_fmin(__builtin_fmax(x, 0), 1)) >> 32;
}

// LLVM builds the first three bytes with a permute, and then reads its lower half for the upper.
// GPU: gfx1100 gfx1201
// Block: 1
// Flags: -fplugin-arg-wavefold-disable=permute
// In: 0x03400000 0x05000000
// Out: 0x0f404003
// Stock: 0x4f434003
#include "reproducer.h"

KERNEL(k) {
  using Byte = unsigned char;
  using Bytes = Byte __attribute__((ext_vector_type(4)));
  Bytes a = __builtin_bit_cast(Bytes, in[0]);
  Bytes b = __builtin_bit_cast(Bytes, __builtin_amdgcn_perm(in[1 + threadIdx.x], 0, 0x0c0c0c07));
  out[0] = __builtin_bit_cast(u32, Bytes{Byte(a[3] - b[2]), a[2], a[2], Byte(a[3] * b[0])});
}

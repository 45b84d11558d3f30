// LLVM puts no wait state between two writes of parts of one register.
// GPU: gfx942
// Block: 1
// In: 0x04030209 0x08070605
// Out: 0x05090400
// Stock: 1 must follow the partial write
// Flags: -fplugin-arg-wavefold-disable=packed-bytes,permute,sdwa
#include "reproducer.h"

using Byte = unsigned char;
using Bytes = Byte __attribute__((ext_vector_type(4)));

KERNEL(k) {
  u32 a = in[threadIdx.x], b = in[threadIdx.x + 1];
  asm volatile("" : "+v"(a), "+v"(b));
  Bytes x = as<Bytes>(a), y = as<Bytes>(b);
  out[threadIdx.x] = as<u32>(Bytes{0, Byte(x[0] - y[0]), x[0], y[0]});
}

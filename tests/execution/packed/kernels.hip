#include "tests/support/MiniHip.h"

#define TABLE static __device__ const
#include "tests/execution/packed/Bytes.h"

#define CASE(Name, Cost)                                                                           \
  INLINE void Name##_body(u32 *out, const u32 *in);                                                \
  KERNEL(Name) { Name##_body(out + 16 * threadIdx.x, in + 16 * threadIdx.x); }                     \
  INLINE void Name##_body(u32 *out, const u32 *in)
#include "tests/execution/packed/Kernels.h"

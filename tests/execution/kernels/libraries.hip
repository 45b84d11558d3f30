// Wave and block primitives, and maths, from libraries that are not part of this project.
#include <hip/hip_runtime.h>

#include "tests/support/MiniHip.h"

extern "C" {
__device__ u32 __ockl_wfred_add_u32(u32);
__device__ u32 __ockl_wfscan_add_u32(u32, bool inclusive);
}

#define EACH_THREAD(Name, ...)                                                                     \
  KERNEL(Name) {                                                                                   \
    u32 x = in[threadIdx.x];                                                                       \
    out[threadIdx.x] = __VA_ARGS__;                                                                \
  }

EACH_THREAD(ockl_reduce, __ockl_wfred_add_u32(x))
EACH_THREAD(ockl_scan, __ockl_wfscan_add_u32(x, true))

extern "C" __global__ void maths(float *out, const float *in, double *wide, int divisor) {
  extern __shared__ float staged[];
  u32 t = threadIdx.x;
  staged[t] = in[t];
  __syncthreads();
  float x = in[t], y = staged[blockDim.x - 1 - t];
  float results[] = {expf(x),
                     logf(x),
                     sqrtf(x),
                     rsqrtf(x),
                     x / y,
                     sinf(x),
                     tanhf(x),
                     fmaxf(x, y),
                     float(_Float16(x) * _Float16(y)),
                     float(int(x * -1e6f) / divisor)};
  for (u32 i = 0; i < 10; ++i)
    out[t * 10 + i] = results[i];
  wide[t] = sqrt(wide[t]) / y;
}

// rocPRIM 5.3 supports RDNA in wave32 only, and recognises it by the names of GFX10.
#if defined(__GFX9__) || WAVEFOLD_WAVE_SIZE == 32
// rocPRIM 5.3 needs a constant, which warpSize is not in HIP 7.
namespace rocprim {
constexpr int warpSize = WAVEFOLD_WAVE_SIZE;
}
#include <rocprim/config.hpp>
#if WAVEFOLD_WAVE_SIZE == 32
#undef ROCPRIM_NAVI
#define ROCPRIM_NAVI 1
#endif
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>

using Sum = rocprim::plus<u32>;

template <class Algorithm> INLINE u32 reduce(u32 x) {
  Algorithm().reduce(x, x, Sum());
  return x;
}
template <class Algorithm> INLINE u32 scan(u32 x) {
  Algorithm().inclusive_scan(x, x, Sum());
  return x;
}

#define WARP_ALGORITHMS(Kind, Name, Width)                                                         \
  EACH_THREAD(Kind##_reduce_##Name,                                                                \
              reduce<rocprim::detail::warp_reduce_##Kind<u32, Width, true>>(x))                    \
  EACH_THREAD(Kind##_scan_##Name, scan<rocprim::detail::warp_scan_##Kind<u32, Width>>(x))

WARP_ALGORITHMS(dpp, 8, 8)
WARP_ALGORITHMS(dpp, wave, WAVEFOLD_WAVE_SIZE)
WARP_ALGORITHMS(shuffle, 8, 8)
WARP_ALGORITHMS(shuffle, wave, WAVEFOLD_WAVE_SIZE)
EACH_THREAD(block_reduce, reduce<rocprim::block_reduce<u32, 256>>(x))
EACH_THREAD(block_scan, scan<rocprim::block_scan<u32, 256>>(x))
#endif

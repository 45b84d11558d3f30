// Expands 4-bit weights to floats: each code picks one of 16 signed bytes, which a scale
// multiplies. The table stays in registers and __byte_perm looks it up, as in CUDA. Plain HIP.
#include "problems/dequantize.h"
#include "run_example.h"

/// The levels of the four codes in the low half of `codes`, one a byte.
__device__ inline unsigned look_up(uint4 levels, unsigned codes) {
  unsigned lower = __byte_perm(levels.x, levels.y, codes & 0x7777);
  unsigned upper = __byte_perm(levels.z, levels.w, codes & 0x7777);
  return __byte_perm(lower, upper, 0x3210 | (codes & 0x8888) >> 1);
}

__device__ inline float4 scaled(unsigned bytes, float scale) {
  return make_float4(scale * int8_t(bytes), scale * int8_t(bytes >> 8), scale * int8_t(bytes >> 16),
                     scale * int8_t(bytes >> 24));
}

__global__ void dequantize(float4 *__restrict__ out, const unsigned *__restrict__ packed,
                           const float *__restrict__ scales, const uint4 *__restrict__ levels,
                           unsigned words) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= words)
    return;
  float scale = scales[i / dequantize_problem::words_per_scale];
  out[2 * i] = scaled(look_up(*levels, packed[i]), scale);
  out[2 * i + 1] = scaled(look_up(*levels, packed[i] >> 16), scale);
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<dequantize_problem>(dequantize); }
#endif

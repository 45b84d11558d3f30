// A matrix of 6-bit weights times a vector of 8-bit values, as in the inference of language models.
// CUDA has __vsubss4 and __dp4a for the four bytes of a word; HIP code spells them out. Plain HIP.
#include "problems/quantized_dot.h"
#include "run_example.h"

using bytes4 = signed char __attribute__((ext_vector_type(4)));

__device__ inline int subtract_saturating(int a, int b) {
  return __builtin_bit_cast(int, __builtin_elementwise_sub_sat(__builtin_bit_cast(bytes4, a),
                                                               __builtin_bit_cast(bytes4, b)));
}

/// 0xff in each byte that is not 0.
__device__ inline int not_zero(unsigned a) {
  unsigned mask = 0;
  for (int i = 0; i < 4; ++i)
    mask |= (a >> 8 * i & 0xff ? 0xffu : 0) << 8 * i;
  return mask;
}

__device__ inline int dot4(int a, int b, int sum) {
#if defined(__GFX11__) || defined(__GFX12__)
  return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#elif defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__) || defined(__gfx1030__)
  return __builtin_amdgcn_sdot4(a, b, sum, false);
#else
  for (int i = 0; i < 4; ++i)
    sum += int8_t(a >> 8 * i) * int8_t(b >> 8 * i);
  return sum;
#endif
}

/// One thread a row. A block of eight weights is two words; problems/quantized_dot.h has its layout.
__global__ void quantized_dot(int *__restrict__ out, const uint2 *__restrict__ blocks,
                              const int2 *__restrict__ values, unsigned rows, unsigned columns) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  int total = 0;
  for (unsigned column = 0; column < columns; ++column) {
    uint2 block = blocks[column * rows + row];
    int sum = 0;
    for (int half = 0; half < 2; ++half) {
      unsigned code = block.x >> 4 * half & 0x0f0f0f0f;
      for (int i = 0; i < 4; ++i)
        code |= (block.y >> (4 * half + i) & 1) << (8 * i + 4);
      int flip = not_zero((block.y >> (8 + 4 * half) & 15) * 0x01010101 & 0x08040201);
      int weights = subtract_saturating(subtract_saturating(code, 0x08080808) ^ flip, flip);
      sum = dot4(weights, half ? values[column].y : values[column].x, sum);
    }
    total += sum * int8_t(block.y >> 16);
  }
  out[row] = total;
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<quantized_dot_problem>(quantized_dot); }
#endif

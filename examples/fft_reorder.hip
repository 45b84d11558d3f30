// Puts a batch of signals in the bit-reversed order that a radix-2 FFT starts from. Their length,
// 2 to the power of `bits`, is chosen at run time. Plain HIP.
#include "problems/fft_reorder.h"
#include "run_example.h"

__device__ inline unsigned reverse_low_bits(unsigned index, unsigned bits) {
  unsigned reversed = 0;
  for (unsigned bit = 0; bit < bits; ++bit, index >>= 1)
    reversed = reversed << 1 | (index & 1);
  return reversed;
}

__global__ void fft_reorder(float2 *__restrict__ out, const float2 *__restrict__ in, unsigned bits,
                            unsigned size) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size)
    out[i] = in[(i >> bits << bits) + reverse_low_bits(i, bits)];
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<fft_reorder_problem>(fft_reorder); }
#endif

// A matrix of 4-bit weights times a vector of halves, as in the inference of language models. Plain HIP.
#include "problems/int4_gemv.h"
#include "run_example.h"

using half2v = _Float16 __attribute__((ext_vector_type(2)));

/// One thread a row. A word holds eight codes, and a weight is its code less 8.
__global__ void int4_gemv(float *__restrict__ out, const unsigned *__restrict__ codes,
                          const half2v *__restrict__ values, unsigned rows, unsigned words) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float total = 0;
  for (unsigned word = 0; word < words; ++word) {
    unsigned packed = codes[word * rows + row];
    half2v sum = 0;
    for (int pair = 0; pair < 4; ++pair) {
      int low = packed >> 8 * pair & 15, high = packed >> (8 * pair + 4) & 15;
      sum += half2v{_Float16(low - 8), _Float16(high - 8)} * values[4 * word + pair];
    }
    total += float(sum.x) + float(sum.y);
  }
  out[row] = total;
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<int4_gemv_problem>(int4_gemv); }
#endif

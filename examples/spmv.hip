// y = A x for a sparse matrix in CSR form, one warp a row. The declared block shape proves that a
// warp's threads share their row, so its bounds are loaded once, by the scalar unit.
#include "problems/spmv.h"
#include "run_example.h"

#include <wavefold/wave.hpp>

WAVEFOLD_BLOCK(spmv_problem::block)
__global__ void spmv(float *__restrict__ y, const unsigned *__restrict__ row_start,
                     const unsigned *__restrict__ column, const float *__restrict__ value,
                     const float *__restrict__ x, unsigned rows) {
  unsigned row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
  if (row >= rows)
    return;
  float sum = 0;
  for (unsigned i = row_start[row] + lane; i < row_start[row + 1]; i += warpSize)
    sum += value[i] * x[column[i]];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (lane == 0)
    y[row] = sum;
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<spmv_problem>(spmv); }
#endif

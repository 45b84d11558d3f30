// The running sums of each row of a matrix, one block a row. The declared block shape proves that
// threadIdx.x % warpSize is the lane, so the guard of each step is known at compile time.
#include "problems/scan.h"
#include "run_example.h"

#include <wavefold/wave.hpp>

WAVEFOLD_BLOCK(scan_problem::block)
__global__ void scan(unsigned *__restrict__ out, const unsigned *__restrict__ in,
                     unsigned columns) {
  __shared__ unsigned of_warp[32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  in += size_t(blockIdx.x) * columns;
  out += size_t(blockIdx.x) * columns;

  unsigned carried = 0;
  for (unsigned start = 0; start < columns; start += scan_problem::block) {
    unsigned i = start + threadIdx.x, sum = i < columns ? in[i] : 0;
    for (int distance = 1; distance < warpSize; distance *= 2) {
      unsigned earlier = __shfl_up(sum, distance);
      if (lane >= distance)
        sum += earlier;
    }
    if (lane == warpSize - 1)
      of_warp[warp] = sum;
    __syncthreads();

    sum += carried;
    for (int other = 0; other < int(scan_problem::block) / warpSize; ++other) {
      sum += other < warp ? of_warp[other] : 0;
      carried += of_warp[other];
    }
    if (i < columns)
      out[i] = sum;
    __syncthreads();
  }
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<scan_problem>(scan); }
#endif

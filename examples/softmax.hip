// The softmax of each row of a matrix, one block a row. Plain HIP: it names nothing of wavefold's.
#include "problems/softmax.h"
#include "run_example.h"

/// Gives every thread the combination of all the block's values.
template <class Combine> __device__ float block_reduce(float value, Combine combine) {
  __shared__ float of_warp[32];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor(value, distance));
  if (threadIdx.x % warpSize == 0)
    of_warp[threadIdx.x / warpSize] = value;
  __syncthreads();
  value = of_warp[0];
  for (unsigned warp = 1; warp < softmax_problem::block / warpSize; ++warp)
    value = combine(value, of_warp[warp]);
  __syncthreads();
  return value;
}

__global__ void softmax(float *__restrict__ out, const float *__restrict__ in, unsigned columns) {
  in += size_t(blockIdx.x) * columns;
  out += size_t(blockIdx.x) * columns;

  float largest = -INFINITY;
  for (unsigned i = threadIdx.x; i < columns; i += blockDim.x)
    largest = fmaxf(largest, in[i]);
  largest = block_reduce(largest, [](float a, float b) { return fmaxf(a, b); });

  float sum = 0;
  for (unsigned i = threadIdx.x; i < columns; i += blockDim.x)
    sum += __expf(in[i] - largest);
  float scale = 1 / block_reduce(sum, [](float a, float b) { return a + b; });

  for (unsigned i = threadIdx.x; i < columns; i += blockDim.x)
    out[i] = __expf(in[i] - largest) * scale;
}

#ifndef EXAMPLES_WITHOUT_MAIN
int main() { return run_example<softmax_problem>(softmax); }
#endif

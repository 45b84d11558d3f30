// The kernel that scripts/demo.sh shows: each group of 32 threads sums its values.
#include <hip/hip_runtime.h>

__global__ void warp_sum(float *values) {
  float sum = values[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor(sum, distance, 32);
  values[threadIdx.x] = sum;
}

#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

__global__ void pairs(float *values) {
  float mine = values[threadIdx.x];
  values[wavefold::flat_thread_id()] = mine + __shfl_xor(mine, 1);
}

int main() { pairs<<<1, 64>>>(nullptr); }

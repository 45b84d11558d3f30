// Adds the numbers below its argument.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

__global__ void sum(int *total, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x, value = index < count ? index : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_xor(value, distance);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, value);
}

int main(int, char **arguments) {
  int count = std::atoi(arguments[1]), *total;
  if (hipMallocManaged(&total, sizeof *total) != hipSuccess)
    return 1;
  *total = 0;
  sum<<<(count + 127) / 128, 128>>>(total, count);
  if (hipDeviceSynchronize() != hipSuccess)
    return 1;
  std::printf("the sum is %d\n", *total);
  return *total != count * (count - 1) / 2;
}

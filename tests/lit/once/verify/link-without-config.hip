// Objects that were compiled with -fgpu-rdc and the config file link without it, and are right.
// The shuffles then stay in LDS, and the declared shape is still guarded.
// DEFINE: %{hip} = clang++ %hip-cfg -O3 --offload-arch=gfx90a -fgpu-rdc
// RUN: %{hip} %config -c %s -o %t.o
// RUN: %{hip} --hip-link %t.o -lamdhip64 -o %t
// RUN: %exits 0 wavefold-verify %t | FileCheck %s
// RUN: %exits 1 wavefold-verify %t another-shape | FileCheck %s --check-prefix=TRAP

// CHECK: the sums are 5376 and 1680
// CHECK: vector scalar LDS
// CHECK-NEXT: program {{[0-9]+ [0-9]+}} 12 {{.*}}
// TRAP: the kernel trapped
#include <cstdio>
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

__managed__ unsigned sums[2];

// The shape makes the value a constant. The lanes that the second wave lacks must still read as 0.
WAVEFOLD_BLOCK(84) __global__ void add_up() {
  unsigned sum = blockDim.x;
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (threadIdx.x % warpSize == 0)
    sums[threadIdx.x / warpSize] = sum;
}

int main(int argc, char **) {
  int block = argc > 1 ? 64 : 84;
  add_up<<<1, block>>>();
  if (hipDeviceSynchronize() != hipSuccess)
    return 1;
  std::printf("the sums are %u and %u\n", sums[0], sums[1]);
}

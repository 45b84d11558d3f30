// Objects that were compiled with -fgpu-rdc and the config file link without it, with a warning.
// They then do what stock Clang's do, and the declared shape is still guarded.
// DEFINE: %{hip} = clang++ %hip-cfg -O3 --offload-arch=gfx90a -fgpu-rdc
// RUN: %{hip} %config -c %s -o %t.o 2>&1 | count 0
// RUN: %{hip} --hip-link %t.o -lamdhip64 -o %t 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: %{hip} -I%root/headers -include wavefold/wave_size_macros.h %s -lamdhip64 -o %t.stock
// RUN: %exits 0 wavefold-verify --against=%t.stock %t | %check
// RUN: %exits 1 wavefold-verify %t another-shape | FileCheck %s --check-prefix=TRAP

// With it there is no warning, except at -O0.
// RUN: %{hip} %config --hip-link %t.o -lamdhip64 -o %t 2>&1 | count 0
// RUN: %exits 0 wavefold-verify %t | grep "the sums are 5376 and"

// WARNING: warning: {{.*}}wavefold: its rules have not run, because the linker generates this code. Give --config=
// BEFORE23: the sums are 5376 and 1680
// CHECK: no fault and no difference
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

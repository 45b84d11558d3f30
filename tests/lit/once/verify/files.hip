// Kernels in several files, with one name: linked plainly, with -fgpu-rdc, and from a shared library.
// DEFINE: %{build} = %build-hip --offload-arch=gfx900 -fPIC
// RUN: rm -rf %t && mkdir -p %t/changed && cd %t
// RUN: %{build} -c %s -DPART=1 -o 1.o && %{build} -c %s -DPART=2 -o 2.o
// RUN: %{build} -c %s -DPART=2 -DFIRST=1 -o changed/2.o
// RUN: %{build} --hip-link 1.o 2.o -o plain && %{build} --hip-link 1.o changed/2.o -o changed/plain
// RUN: %exits 0 wavefold-verify --against=plain ./plain | grep "no difference in 2 launches"
// RUN: %exits 1 wavefold-verify --against=changed/plain ./plain | grep "first value of the variable"

// RUN: %{build} -fgpu-rdc -c %s -DPART=1 -o r1.o && %{build} -fgpu-rdc -c %s -DPART=2 -o r2.o
// RUN: %{build} -fgpu-rdc --hip-link r1.o r2.o -o rdc
// RUN: %exits 0 wavefold-verify --against=plain ./rdc | grep "no difference in 2 launches"
// RUN: %exits 0 wavefold-verify --against=rdc ./plain | grep "no difference in 2 launches"

// RUN: %{build} --hip-link -shared 2.o -o libpart.so
// RUN: %{build} --hip-link 1.o -L. -lpart '-Wl,-rpath,$ORIGIN' -o shared
// RUN: %exits 0 wavefold-verify --against=shared ./shared | grep "no difference in 2 launches"
// RUN: %exits 2 wavefold-verify --against=libpart.so ./shared | grep "has no kernel 'append(int\*)'"
#include <hip/hip_runtime.h>

#ifndef FIRST
#define FIRST 0
#endif

static __global__ void append(int *digits);
void append_second(int *digits);

#if PART == 1
static __global__ void append(int *digits) { *digits = *digits * 10 + 1; }

int main() {
  int *digits;
  hipMallocManaged(&digits, sizeof *digits);
  *digits = 0;
  append<<<1, 1>>>(digits);
  append_second(digits);
  hipDeviceSynchronize();
  return *digits != 12;
}
#else
__device__ int offset = FIRST;
static __global__ void append(int *digits) { *digits = *digits * 10 + 2 + offset; }

void append_second(int *digits) { append<<<1, 1>>>(digits); }
#endif

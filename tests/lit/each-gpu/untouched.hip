// Device code that no rule touches is stock Clang's, byte for byte.
// DEFINE: %{object} = %clang %gpu-hip -fuse-cuid=none -D__AMDGCN_WAVEFRONT_SIZE=%wave -w %s
// RUN: %{object} -O3 > %t.stock
// On GFX12, LLVM 19 leaves out waits that this code needs, and a shield adds them.
// RUN: %{object} -O3 %plugin %if llvm19 && gfx12 %{ -fplugin-arg-wavefold-disable=lane-shield %} \
// RUN:   | diff %t.stock -
#include <hip/hip_runtime.h>

__device__ __attribute__((noinline)) float scale(float x) { return sqrtf(x) * 3; }

__global__ void saxpy(float *y, const float *x, int n) {
  __shared__ float tile[256];
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    tile[threadIdx.x] = x[i];
    __syncthreads();
    y[i] += scale(tile[255 - threadIdx.x]);
  }
}

// RUN: %clang %gpu-hip %plugin -O2 -emit-llvm -fplugin-arg-wavefold-shape-guard=off %s | FileCheck %s
#include <hip/hip_runtime.h>

__device__ __attribute__((noinline)) unsigned agreed() { return blockDim.x + threadIdx.z; }
__device__ __attribute__((noinline)) unsigned disputed() { return blockDim.x + threadIdx.z; }

// CHECK-LABEL: define {{.*}}agreed
// CHECK-NEXT: asm sideeffect
// CHECK-NEXT: ret i32 64

// CHECK-LABEL: define {{.*}}disputed
// CHECK-NOT: workitem.id.z
// CHECK: load i16

// CHECK-LABEL: define {{.*}}@first(
// CHECK-NOT: = load
// CHECK: store i32 256
extern "C" [[wavefold::block(64, 4)]] __global__ void first(unsigned *out) {
  out[0] = blockDim.x * blockDim.y * blockDim.z + threadIdx.z + (threadIdx.y >= 4);
  out[2] = agreed();
  out[4] = disputed();
}

// CHECK-LABEL: define {{.*}}@strided(
// CHECK-COUNT-1: store
// CHECK-NOT: store
// CHECK: {{^}}}
extern "C" [[wavefold::block(256)]] __global__ void strided(unsigned *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = i;
}

[[wavefold::block(64, 2)]] __global__ void second(unsigned *out) { *out = agreed(); }
[[wavefold::block(128)]] __global__ void third(unsigned *out) { *out = disputed(); }

// Assembly may hold a fence and a store, unless it is only vector arithmetic.
// RUN: %clang %gpu -I%root -I%root/headers %plugin -fplugin-arg-wavefold-disable=never-dearer -O3 \
// RUN:   -Rpass=wavefold %s 2>&1 > %t | grep ': load-shield:' | FileCheck %s --implicit-check-not=remark
#include "tests/support/MiniHip.h"

#define LOAD_AFTER(Name, Assembly)                                                                 \
  extern "C" __global__ void Name(u32 *out, u32 *in) {                                             \
    u32 x = __shfl_xor(in[threadIdx.x], 1);                                                        \
    if (x & 1)                                                                                     \
      asm volatile(Assembly : "+v"(x));                                                            \
    __syncthreads();                                                                               \
    x += in[0];                                                                                    \
    out[threadIdx.x] = x;                                                                          \
  }

LOAD_AFTER(arithmetic, "v_not_b32 %0, %0\n\tv_not_b32 %0, %0\n")
// CHECK: load-shield.hip:[[@LINE+1]]:{{.*}}remark
LOAD_AFTER(anything, "v_not_b32 %0, %0\n\ts_nop 0")

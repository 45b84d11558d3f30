// WAVEFOLD_OFF_IF exempts the instances of a template for which its condition holds.
// DEFINE: %{compile} = %clang -x hip --offload-arch=gfx942 --cuda-device-only -nogpuinc -nogpulib \
// DEFINE:   -I%root -I%root/headers -O3 -S -o - %s
// RUN: %{compile} %plugin | FileCheck %s
// RUN: %{compile} | not grep _dpp
// RUN: not %{compile} %plugin -DUNKNOWN 2>&1 | FileCheck %s --check-prefix=UNKNOWN
#include "tests/support/MiniHip.h"

template <int Low, int High> constexpr bool isWide = High - Low > 4;

template <int N> WAVEFOLD_OFF_IF(isWide<0, N>) __global__ void sum(u32 *values) {
  u32 x = values[threadIdx.x] * N;
  for (int d = 1; d < 16; d *= 2)
    x += __shfl_xor(x, d);
  values[threadIdx.x] = x;
}

// CHECK-LABEL: {{^}}_Z3sumILi4EEvPj:
// CHECK-NOT: ds_bpermute
// CHECK: s_endpgm
template __global__ void sum<4>(u32 *);

// CHECK-LABEL: {{^}}_Z3sumILi5EEvPj:
// CHECK: ds_bpermute
template __global__ void sum<5>(u32 *);

#ifdef UNKNOWN
__device__ int setting;
// UNKNOWN: off-if.hip:[[@LINE+1]]:{{.*}} error: {{.*}}constant
WAVEFOLD_OFF_IF(setting) __global__ void at_run_time() {}
#endif

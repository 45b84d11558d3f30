// Past the limit, the broadcasts of a block stay in LDS, and the values stay the same.
// DEFINE: %{flags} = -nogpuinc -nogpulib -I%root --offload-arch=gfx942
// RUN: wavefold-report --run %s -- %{flags} -fplugin-arg-wavefold-disable=never-dearer | FileCheck %s
// CHECK: gfx942 {{.*}} 320 -> 64
// CHECK: refused: shuffle: stays in LDS: over 256 broadcasts in a row {{.*}} (64 times)
// CHECK: same: 14 launches
#include "tests/support/MiniHip.h"

KERNEL(chain) {
  unsigned x = in[threadIdx.x];
#pragma unroll
  for (int step = 0; step < 320; ++step)
    x = x * in[64] + __shfl(x, step % 64);
  out[threadIdx.x] = x;
}

// A sum on gfx1250 stays out of LDS, and each wave has its id.
// REQUIRES: from22
// RUN: clang++ -x hip -nogpuinc -nogpulib -I%root %config -O3 --offload-arch=gfx1250 \
// RUN:   --cuda-device-only --no-gpu-bundle-output %s -o %t.co
// RUN: llvm-objdump -d %t.co | FileCheck %s --implicit-check-not=ds_
// RUN: seq 0 63 > %t.in
// RUN: wavefold-run %t.co sum 1 64 --in-file %t.in | uniq | xargs | grep -x "496 1521"
// CHECK: v_add_nc_u32_dpp
#include "tests/support/MiniHip.h"

KERNEL(sum) {
  u32 x = in[threadIdx.x];
  for (int bit = 16; bit; bit /= 2)
    x += __shfl_xor(x, bit);
  out[threadIdx.x] = x + wavefold::wave_id();
}

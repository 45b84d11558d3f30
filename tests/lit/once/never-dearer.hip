// Without the trial some of these kernels lose occupancy, and with it none regresses.
// REQUIRES: llvm22
// DEFINE: %{flags} = -nogpuinc -nogpulib -I%root -I%root/headers --offload-arch=gfx942
// RUN: not wavefold-report %s --all --fail-on-regression -- %{flags} \
// RUN:   -fplugin-arg-wavefold-disable=never-dearer | FileCheck %s --check-prefix=UNTRIED
// RUN: wavefold-report %s --all --fail-on-regression -- %{flags} | FileCheck %s
// UNTRIED-DAG: regression: {{.*}}lower occupancy
// UNTRIED-DAG: regression: {{.*}}more issue cycles
// CHECK-DAG: rewritten: never-dearer: asked LLVM to save registers, as the rewrites would lower the occupancy
// CHECK-DAG: refused: never-dearer: gave up {{.*}}shuffle, as the rewrites would raise the issue cycles

// The values stay the same, also with debug information.
// RUN: wavefold-report %s --run -- %{flags} -g | FileCheck %s --check-prefix=VALUES
// VALUES: target same differs not run
// VALUES-NEXT: gfx942 {{[1-9][0-9]*}} 0 0

// A trial leaves no trace: the code is the same in every run, and for a kernel that passes.
// DEFINE: %{compile} = %clang -x hip %{flags} --cuda-device-only -O3 -S -cuid=1 %plugin %s
// RUN: %{compile} -o %t.1 && %{compile} -o %t.2 && cmp %t.1 %t.2
// RUN: %{compile} -DGAINS -o %t.1 && %{compile} -DGAINS -fplugin-arg-wavefold-disable=never-dearer -o %t.2
// RUN: grep _dpp %t.1 && cmp %t.1 %t.2
#include "tests/support/MiniHip.h"

template <int Live> __global__ void crowded(float *out, const float *in) {
  float kept[Live], sums[8] = {};
#pragma unroll
  for (int i = 0; i < Live; ++i)
    sums[i % 8] += kept[i] = in[i * 64 + threadIdx.x];
#pragma unroll
  for (float &sum : sums)
    for (int d = 1; d < warpSize; d *= 2)
      sum += __shfl_xor(sum, d);
#pragma unroll
  for (int i = 0; i < Live; ++i)
    out[i * 64 + threadIdx.x] = kept[i] * sums[i % 8];
}

#ifdef GAINS
void (*instances[])(float *, const float *) = {crowded<8>};
#else
void (*instances[])(float *, const float *) = {crowded<47>, crowded<48>, crowded<55>, crowded<63>};
#include "tests/rules/never-dearer.hip"

// Its broadcasts leave little vector work, but much scalar work.
// RUN: wavefold-report %s --run --kernel=matches --fail-on-regression -- %{flags} --offload-arch=gfx1201
KERNEL(matches) {
  u64 own = reinterpret_cast<const u64 *>(in)[threadIdx.x], alike = 0;
  for (int lane = 0; lane < warpSize; ++lane)
    if (u64 same = __ballot(__shfl(own, lane) == own); lane == threadIdx.x % warpSize)
      alike = same;
  out[threadIdx.x] = alike;
}
#endif

// Where wavefold can do nothing it says so, once, and the code is stock Clang's.
// DEFINE: %{hip} = clang++ -x hip -nogpuinc -nogpulib -I%root -I%root/headers -O3 -fuse-cuid=none \
// DEFINE:   --cuda-device-only --no-gpu-bundle-output %s
// DEFINE: %{code} = llvm-objdump -d --no-leading-addr --disassemble-symbols=sum,other
// DEFINE: %{once} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

// RUN: %{hip} %config --offload-arch=gfx803 -Werror -S -o %t.s 2>&1 | %{once} --check-prefix=UNKNOWN
// UNKNOWN: warning: wavefold: its rules are off, because it does not know the GPU gfx803
// RUN: %{hip} %config --offload-arch=gfx803 -Wno-backend-plugin -S -o %t.s 2>&1 | count 0
// RUN: %{hip} %config --offload-arch=gfx803 -fplugin-arg-wavefold-checks-only -S -o %t.s 2>&1 | count 0
// RUN: %{hip} %config --offload-arch=gfx942 -S -o %t.s 2>&1 | count 0

// RUN: echo 'target triple = "amdgcn-amd-amdhsa" define void @f() { ret void }' \
// RUN:   | %opt -O2 -disable-output 2>&1 | %{once} --check-prefix=UNNAMED
// UNNAMED: warning: wavefold: its rules are off, because this code names no GPU

// -fplugin does not reach a linker that generates the code.
// DEFINE: %{linked} = %{hip} --offload-arch=gfx1100 -foffload-lto -o %t.co
// RUN: %{linked} %plugin 2>&1 | FileCheck %s --check-prefix=LINKER
// RUN: %{code} %t.co | sed 's,//.*,,' > %t.ours
// RUN: %{linked} && %{code} %t.co | sed 's,//.*,,' | diff - %t.ours
// RUN: %{linked} %config 2>&1 | count 0
// RUN: %{code} %t.co | not grep ds_bpermute
// LINKER: warning: {{.*}}wavefold: its rules have not run, because the linker generates this code
// LINKER-NOT: warning: {{.*}}wavefold
#include "tests/support/MiniHip.h"

KERNEL(sum) {
  u32 x = in[threadIdx.x];
  for (int bit = 16; bit; bit /= 2)
    x += fromLane(x, __lane_id() ^ bit);
  out[threadIdx.x] = x;
}

KERNEL(other) { out[threadIdx.x] = __shfl_down(in[threadIdx.x], 1, 16); }

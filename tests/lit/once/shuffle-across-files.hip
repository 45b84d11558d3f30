// The shape makes blockDim.x a constant. The shuffle in the other file must still read 0 past the
// block's last thread, whether or not that file was built with the plugin.
// DEFINE: %{bitcode} = %clang %gpu -I%root -I%root/headers -O3 -fgpu-rdc -emit-llvm %s
// DEFINE: %{run} = ld.lld -shared --lto-O3 -plugin-opt=mcpu=gfx900 -o %t.co %t.kernel.bc %t.sum.bc \
// DEFINE:   --load-pass-plugin=%build/lib/wavefold-llvm-%llvm.so && wavefold-run %t.co k 1 20 | head -1
// RUN: %{bitcode} %plugin | llvm-as -o %t.kernel.bc
// RUN: %{bitcode} -DSUM | llvm-as -o %t.sum.bc && %{run} | grep -x 400
// RUN: %{bitcode} -DSUM %plugin | llvm-as -o %t.sum.bc && %{run} | grep -x 400
#include "tests/support/MiniHip.h"

__device__ u32 sum(u32 value);

#ifdef SUM
__device__ u32 sum(u32 value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down(value, distance);
  return value;
}
KERNEL(untouched, WAVEFOLD_OFF) { *out = sum(*in); }
#else
KERNEL(k, WAVEFOLD_BLOCK(20)) { out[threadIdx.x] = sum(blockDim.x); }
#endif

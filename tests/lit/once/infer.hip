// What shapes=infer reads from launches. Each is only a guess, so no kernel traps.
// DEFINE: %{infer} = %clang %gpu-hip -I%root/headers -O2 -emit-llvm -fplugin-arg-wavefold-shapes=infer -w %s \
// DEFINE:   -Rpass=wavefold -Rpass-missed=wavefold
// RUN: %{infer} %plugin 2> %t.remarks | not grep llvm.trap
// RUN: FileCheck %s --check-prefixes=CHECK,SOURCE < %t.remarks
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{infer} %config -save-temps 2>&1 > code.ll | FileCheck %s
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

#define KERNEL(NAME) __global__ void NAME(unsigned *out)
KERNEL(later);
KERNEL(chevrons) { *out = 1; }
KERNEL(macro) { *out = 1; }
KERNEL(variable) { *out = 1; }
KERNEL(several) { *out = 1; }
KERNEL(run_time) { *out = 1; }
KERNEL(in_lambda) { *out = 1; }
KERNEL(by_target) { *out = 1; }
KERNEL(by_call) { *out = 1; }
KERNEL(by_helper) { *out = 1; }
namespace nested {
template <int N> KERNEL(templated) { *out = N; }
} // namespace nested

// Where no launch can be read, the kernel's own code makes the guess.
// CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} no body for blocks of ?,1,1, as it would save no more
KERNEL(modified) { *out = 1; }
// CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} no body for blocks of 64n,1,1,
KERNEL(reads_width) { *out = blockDim.x; }
// CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} no body for blocks of 192,1,1,
__launch_bounds__(192) KERNEL(bounded) { *out = blockDim.x; }
// CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} no body for blocks of 64n,?,?,
KERNEL(reads_rows) { *out = threadIdx.y; }

// Annotations of every kind share the file's bitcode.
template <class T> WAVEFOLD_OFF __global__ void left_alone(T *out) { *out = blockDim.x; }
template __global__ void left_alone(int *);

template <int N> void launch(unsigned *out) { nested::templated<N><<<1, N>>>(out); }

struct Parameters {
  Parameters(const dim3 &grid, const dim3 &block, int) : grid(grid), block(block) {}
  dim3 grid, block;
};
template <class Kernel> void helper(Kernel kernel, const Parameters &with, unsigned *out) {
  kernel<<<with.grid, with.block>>>(out);
}

void host(unsigned *out, unsigned n) {
  // CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} inferred the block 256,1,1 for 'chevrons' from this launch
  chevrons<<<n, 256>>>(out);
  // CHECK-DAG: inferred the block 16,16,1 for 'macro'
  hipLaunchKernelGGL(macro, dim3(n), dim3(16, 16), 0, 0, out);
  // CHECK-DAG: inferred the block 64,2,1 for 'variable'
  int rows = 2;
  dim3 block(64, rows), copy = block;
  variable<<<n / block.x, copy>>>(out);
  // CHECK-DAG: inferred the block 64n,1,1 for 'several' from this launch (128,1,1)
  // CHECK-DAG: inferred the block 64n,1,1 for 'several' from this launch (192,1,1)
  several<<<1, 128>>>(out);
  several<<<1, 192>>>(out);
  // CHECK-DAG: inferred the block ?,1,1 for 'run_time'
  run_time<<<1, n>>>(out);
  // CHECK-DAG: inferred the block 32,1,1 for 'templated<32>'
  launch<32>(out);
  // CHECK-DAG: inferred the block 8,8,1 for 'later'
  later<<<1, dim3(8, 8)>>>(out);
  // CHECK-DAG: inferred the block 64n,1,1 for 'in_lambda' from this launch (64,1,1)
  in_lambda<<<1, 128>>>(out);
  [](auto *pointer) { in_lambda<<<1, 64>>>(pointer); }(out);
  // The host's wave size need not be the device's.
  // SOURCE-DAG: inferred the block ?,1,1 for 'by_target'
  by_target<<<1, 2 * WAVEFOLD_WAVE_SIZE>>>(out);

  // CHECK-DAG: inferred the block 32,4,1 for 'by_call'
  (void)hipLaunchKernel(reinterpret_cast<void *>(&by_call), n, dim3(32, 4), nullptr, 0, nullptr);
  // CHECK-DAG: inferred the block 64,8,1 for 'by_helper'
  dim3 tile(64, 8);
  const Parameters parameters = Parameters{n, tile, 0};
  helper(by_helper, parameters, out);

  dim3 changing(64);
  changing.y = n;
  modified<<<1, changing>>>(out);
}

KERNEL(later) { *out = 1; }

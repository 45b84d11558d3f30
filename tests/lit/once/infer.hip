// RUN: %clang %gpu-hip %plugin -O2 -emit-llvm -fplugin-arg-wavefold-shapes=infer -w \
// RUN:   -Rpass=wavefold -Rpass-missed=wavefold %s 2> %t.remarks > %t.ll
// RUN: FileCheck %s < %t.remarks
// RUN: grep -c "call void @llvm.trap" %t.ll | grep -x 9
// RUN: %clang %gpu-hip %plugin -O2 -emit-llvm %s | not grep llvm.trap
#include <hip/hip_runtime.h>

#define KERNEL(NAME) __global__ void NAME(unsigned *out)
KERNEL(later);
KERNEL(chevrons) { *out = 1; }
KERNEL(macro) { *out = 1; }
KERNEL(variable) { *out = 1; }
KERNEL(several) { *out = 1; }
KERNEL(run_time) { *out = 1; }
KERNEL(in_lambda) { *out = 1; }
KERNEL(modified) { *out = 1; }
KERNEL(escapes) { *out = 1; }
KERNEL(conflicting) { *out = 1; }
KERNEL(hidden) { *out = 1; }
KERNEL(by_target) { *out = 1; }
// CHECK-DAG: infer.hip:[[@LINE+1]]:{{.*}} no shape for 'unlaunched': this file does not launch it
KERNEL(unlaunched) { *out = 1; }
namespace nested {
template <int N> KERNEL(templated) { *out = N; }
} // namespace nested

template <int N> void launch(unsigned *out) { nested::templated<N><<<1, N>>>(out); }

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
  // The host's warpSize is not the device's.
  // CHECK-DAG: inferred the block ?,1,1 for 'by_target'
  by_target<<<1, 2 * warpSize>>>(out);

  // CHECK-DAG: no shape for 'modified': this launch's block is not constant
  dim3 changing(64);
  changing.y = n;
  modified<<<1, changing>>>(out);
  // CHECK-DAG: no shape for 'escapes': its address is used here
  escapes<<<1, 64>>>(out);
  (void)hipLaunchKernel(reinterpret_cast<void *>(escapes), 1, 32, nullptr, 0, nullptr);
  // CHECK-DAG: no shape for 'conflicting': this launch differs too much
  conflicting<<<1, 64>>>(out);
  conflicting<<<1, dim3(5, 5)>>>(out);
  // CHECK-DAG: no shape for 'hidden': code that the device compile skips names it
  hidden<<<1, 64>>>(out);
#ifndef __HIP_DEVICE_COMPILE__
  hidden<<<1, 32>>>(out);
#endif
}

KERNEL(later) { *out = 1; }

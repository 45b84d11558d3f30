// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold -Rpass-missed=wavefold %s 2> %t | %check
// RUN: grep ': block-tree:' %t | FileCheck %s --check-prefix=SAYS
// RUN: grep -c ': block-tree:' %t | grep -x 8
#include "tests/support/MiniHip.h"
#define T threadIdx.x
#define TREE(first, ...)                                                                           \
  __syncthreads();                                                                                 \
  for (u32 s = first; s > 0; s /= 2) {                                                             \
    if (T < s)                                                                                     \
      __VA_ARGS__;                                                                                 \
    __syncthreads();                                                                               \
  }

// With the shape declared there is no test, and nothing is stored after the barrier.
// CHECK-LABEL: {{^}}one_barrier:
// CHECK: s_barrier{{(_signal.*)?$}}
// CHECK-NOT: {{s_barrier(_signal.*)?$|ds_write|ds_store}}
// CHECK: .Lfunc_end
// SAYS-DAG: remark: {{.*}}the first wave does the last steps of this tree
KERNEL(one_barrier, WAVEFOLD_BLOCK(256)) {
  __shared__ float cells[256];
  cells[T] = as<float>(in[T]);
  TREE(128, cells[T] += cells[T + s])
  if (T == 0)
    out[0] = as<u32>(cells[0]);
}

// CHECK-LABEL: {{^}}upper_cell_is_read:
// CHECK: s_barrier{{(_signal.*)?$}}
// CHECK: {{ds_write|ds_store}}
// CHECK: s_barrier{{(_signal.*)?$}}
// CHECK-NOT: s_barrier{{(_signal.*)?$}}
// CHECK: .Lfunc_end
// SAYS-DAG: remark: {{.*}}the first wave does
KERNEL(upper_cell_is_read, WAVEFOLD_BLOCK(256)) {
  __shared__ u32 cells[256];
  cells[T] = in[T];
  TREE(128, cells[T] += cells[T + s])
  out[T] = cells[T];
}

// CHECK-LABEL: {{^}}any_size:
// CHECK: wavefold fallback
// SAYS-DAG: remark: {{.*}}the first wave does
KERNEL(any_size) {
  extern __shared__ u32 dynamic[];
  dynamic[T] = in[T];
  TREE(blockDim.x / 2, dynamic[T] += dynamic[T + s])
  out[T] = dynamic[0];
}

// SAYS-DAG: remark: {{.*}}stays in LDS: some threads of the block may not get here
KERNEL(some_have_left) {
  __shared__ u32 cells[256];
  cells[T] = in[T];
  if (__builtin_amdgcn_readfirstlane(T) == in[0])
    return;
  TREE(32, cells[T] += cells[T + s])
  out[T] = cells[0];
}

// SAYS-DAG: remark: {{.*}}stays in LDS: the block has several dimensions
KERNEL(two_dimensions, WAVEFOLD_BLOCK(64, 2)) {
  __shared__ u32 cells[64];
  cells[T] = in[T];
  TREE(32, cells[T] |= cells[T + s])
  out[T] = cells[0];
}

// SAYS-DAG: remark: {{.*}}stays in LDS: two of its arrays may overlap
KERNEL(may_overlap) {
  extern __shared__ u32 dynamic[];
  u32 *second = dynamic + in[0];
  dynamic[T] = second[T] = in[T];
  TREE(blockDim.x / 2, dynamic[T] += dynamic[T + s], second[T] ^= second[T + s])
  out[T] = dynamic[0] + second[0];
}

// SAYS-DAG: remark: {{.*}}stays in LDS: a step does more than combine cells
KERNEL(stores_elsewhere) {
  __shared__ u32 cells[256];
  cells[T] = in[T];
  TREE(blockDim.x / 2, out[s + T] = cells[T] += cells[T + s])
}

// SAYS-DAG: block-tree.hip:[[@LINE+8]]:{{.*}}stays in LDS: its steps do not fit a wave
KERNEL(any_size_down_to_a_wave) {
  __shared__ u32 cells[256];
  cells[T] = in[T];
  __syncthreads();
  for (u32 s = blockDim.x / 2; s >= 64; s /= 2) {
    if (T < s)
      cells[T] += cells[T + s];
    __syncthreads();
  }
  out[T] = cells[T % 64];
}

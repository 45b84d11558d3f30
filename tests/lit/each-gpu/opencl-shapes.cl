// RUN: %clang %gpu-cl %plugin -O3 %s | %check
// RUN: %clang %gpu-cl %plugin -O0 %s > %t
// RUN: %clang %gpu-cl %plugin -O3 -cl-uniform-work-group-size %s | FileCheck %s -check-prefix=WHOLE
#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define X __builtin_amdgcn_workitem_id_x()
#define Y __builtin_amdgcn_workitem_id_y()
#define SHAPE(...) __attribute__((reqd_work_group_size(__VA_ARGS__)))

// The runtime enforces a required size, so there is no guard.
// CHECK-LABEL: {{^}}one_row:
// CHECK-NOT: {{v_mbcnt|s_trap}}
// CHECK: .amdhsa_kernel one_row
SHAPE(256, 1, 1) kernel void one_row(global uint *out) { out[X] = LANE; }

// In a 40x2 block at the grid's edge, item (0, 1) is lane 40.
// CHECK-LABEL: {{^}}partial_rows:
// CHECK: v_mbcnt_lo
// CHECK: .amdhsa_kernel partial_rows
// WHOLE-LABEL: {{^}}partial_rows:
// WHOLE-NOT: v_mbcnt
// WHOLE: .amdhsa_kernel partial_rows
SHAPE(64, 2, 1) kernel void partial_rows(global uint *out) { out[Y * 64 + X] = LANE; }

// CHECK-LABEL: {{^}}partial_y:
// CHECK-NOT: v_readfirstlane
// CHECK: global_load
SHAPE(64, 2, 1) kernel void partial_y(global uint *restrict out, global const uint *restrict in) {
  out[Y * 64 + X] = in[Y];
}

// CHECK-LABEL: {{^}}divergent_mask:
// CHECK: global_load
// CHECK-NOT: v_readfirstlane
// CHECK: global_load
// CHECK: .amdhsa_kernel divergent_mask
SHAPE(256, 1, 1)
kernel void divergent_mask(global uint *restrict out, global const uint *restrict table,
                           global const uint *restrict masks) {
  uint x = X;
  out[x] = table[x & masks[x] << 6];
}

// Clang 22 moves the body to a function that is not passed the work-item id.
// LLVM22-LABEL: {{^}}__clang_ocl_kern_imp_not_inlined:
// LLVM22-NOT: v31
// LLVM22: v_mbcnt_lo
SHAPE(256, 1, 1) __attribute__((noinline)) kernel void not_inlined(global uint *out) {
  uint lane = LANE;
  out[lane] = lane;
}

// RUN: %clang %config -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 %s -o %t
// RUN: llvm-objdump -d %t | FileCheck %s --implicit-check-not=ds_bpermute
// CHECK-LABEL: <pairs>:
// CHECK-DAG: v_readfirstlane_b32
// CHECK-DAG: v_add_u32_dpp
__attribute__((reqd_work_group_size(256, 1, 1))) kernel void pairs(global int *values) {
  int x = __builtin_amdgcn_workitem_id_x(), mine = values[x];
  values[x] = (mine + __builtin_amdgcn_ds_bpermute((x ^ 1) * 4, mine)) * __builtin_amdgcn_wave_id();
}

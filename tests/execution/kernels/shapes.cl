// Kernels that stock Clang 22 gets wrong because it knows their required group size.
#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define X __builtin_amdgcn_workitem_id_x()
#define Y __builtin_amdgcn_workitem_id_y()

// In a group at the grid's edge, rows are shorter than 64.
__attribute__((reqd_work_group_size(64, 2, 1))) kernel void partial_group(global uint *out,
                                                                          global const uint *in) {
  out[__builtin_amdgcn_workgroup_id_x() * 128 + Y * 64 + X] = LANE;
}

// The body becomes a function of its own, to which the entry point passes no work-item id.
__attribute__((noinline, reqd_work_group_size(256, 1, 1))) kernel void
outlined(global uint *out, global const uint *in) {
  out[LANE] = LANE;
}

// x & (divergent << 6) has no bit that differs between the lanes' ids, yet is not uniform.
__attribute__((reqd_work_group_size(256, 1, 1))) kernel void
false_uniform(global uint *restrict out, global const uint *restrict in) {
  out[X] = in[X & (in[X] << 6)];
}

// LLVM takes x % W for the lane, although a group at the grid's edge has shorter rows.
// GPU: gfx942
// Block: 64 2
// Out: 0 1 2 3
// Stock: out[2] is 0x0,
// Threads: 2 2

__attribute__((reqd_work_group_size(64, 2, 1))) kernel void k(global uint *out,
                                                              global const uint *in) {
  out[__builtin_amdgcn_workitem_id_y() * 2 + __builtin_amdgcn_workitem_id_x()] =
      __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}

// LLVM takes the lane from a work-item id, in a called function that is not passed one.
// GPU: gfx942
// Block: 256
// Out: 0 1 2 3
// Stock: writes 4 bytes out of bounds
// Since: 22

__attribute__((noinline, reqd_work_group_size(256, 1, 1))) kernel void k(global uint *out,
                                                                         global const uint *in) {
  uint lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  out[lane] = lane;
}

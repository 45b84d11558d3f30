// LLVM calls x & (m << 6) uniform, although m differs between lanes.
// GPU: gfx942
// Block: 256
// In: 2 1 2 1
// Out: 2 0 2 0
// Stock: out[1] is 0x2,

__attribute__((reqd_work_group_size(256, 1, 1))) kernel void k(global uint *restrict out,
                                                               global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  out[x ^ 64] = in[x & (in[x % 4] << 6)];
}

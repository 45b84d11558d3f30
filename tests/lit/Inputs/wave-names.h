// The names of HIP that the checks know, declared as HIP 6 does, in a system header.
#pragma once
#pragma clang system_header

#include "bare.h"

#ifdef ROCM_7
const __device__ struct {
  __device__ operator int() const { return __builtin_amdgcn_wavefrontsize(); }
} warpSize{};
#else
constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;
#endif
struct hipDeviceProp_t {
  int warpSize;
};

struct ThreadIndex {
  __declspec(property(get = getX)) u32 x;
  __declspec(property(get = getY)) u32 y;
  INLINE u32 getX() { return tx(); }
  INLINE u32 getY() { return ty(); }
};
extern const __device__ __attribute__((weak)) ThreadIndex threadIdx;

INLINE u32 __lane_id() { return lane(); }
INLINE u64 __ballot(int predicate) { return __builtin_amdgcn_uicmp(predicate, 0, 33); }
INLINE u64 __activemask() { return __ballot(1); }
INLINE u32 __popc(u32 x) { return __builtin_popcount(x); }
INLINE u32 __popcll(u64 x) { return __builtin_popcountll(x); }
INLINE u32 __ffs(u32 x) { return __builtin_ffs(x); }
INLINE u32 __ffsll(u64 x) { return __builtin_ffsll(x); }
INLINE int __clz(int x) { return __builtin_clzg(u32(x), 32); }
INLINE int __clzll(long long x) { return __builtin_clzg(u64(x), 64); }
INLINE u32 __brev(u32 x) { return __builtin_bitreverse32(x); }
__device__ int __shfl_sync(u64 mask, int value, int source);

// A library's own code: a wrapper, a macro, and bugs that its user cannot mend.
INLINE u64 library_vote(bool p) {
  u64 votes = __ballot(p);
  return votes;
}
#define LIBRARY_BALLOT(p) __ballot(p)
#define LIBRARY_COUNT(p) __popc(__ballot(p))
INLINE u32 library_bug() { return __builtin_amdgcn_read_exec() & (1 << __lane_id()); }

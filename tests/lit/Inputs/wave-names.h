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
extern const __device__ __attribute__((weak)) dim3 blockIdx, blockDim;
#define __shared__ __attribute__((shared))
int hipMalloc(void *pointer, __SIZE_TYPE__ bytes);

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
__device__ int __shfl(int value, int source, int width = warpSize);
__device__ int __shfl_up(int value, u32 distance, int width = warpSize);
__device__ int __shfl_down(int value, u32 distance, int width = warpSize);
__device__ int __shfl_xor(int value, int bits, int width = warpSize);
__device__ int __any(int predicate);
__device__ int __all(int predicate);
#ifdef SYNC_TEMPLATES
#define REFUSE_NARROW(mask) static_assert(sizeof(mask) == 8, "The mask must be a 64-bit integer. ")
template <class Mask>
INLINE int __shfl_sync(Mask mask, int value, int source, int width = warpSize) {
  REFUSE_NARROW(mask);
  return mask ? __shfl(value, source, width) : 0;
}
template <class Mask> INLINE int __any_sync(Mask mask, int predicate) {
  REFUSE_NARROW(mask);
  return (__ballot(predicate) & mask) != 0;
}
#else
__device__ int __shfl_sync(u64 mask, int value, int source);
#endif

// A library's own code: a wrapper, a macro, and bugs that its user cannot mend.
INLINE u64 library_vote(bool p) {
  u64 votes = __ballot(p);
  return votes;
}
#define LIBRARY_BALLOT(p) __ballot(p)
#define LIBRARY_COUNT(p) __popc(__ballot(p))
INLINE u32 library_bug() { return __builtin_amdgcn_read_exec() & (1 << __lane_id()); }

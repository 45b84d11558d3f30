// Each idiom is a pair: NAME as people write it, NAME_hand as an expert tunes it.
// Both give the same value in every active lane.
#pragma once
#include <hip/hip_runtime.h>

using u32 = unsigned;
using u64 = unsigned long long;
using u16x2 = unsigned short __attribute__((ext_vector_type(2)));

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define RDNA 1
constexpr int W = 32; // The pairs are built at each target's default wave size.
#else
#define RDNA 0
constexpr int W = 64;
#endif

#define INLINE static __device__ inline __attribute__((always_inline))

// Defines the function NAME(a, b, c), which is counted, and the kernel NAME_run, which
// executes it for up to 256 threads. `in` holds 256 words each of a, b, c and "is active".
#define IDIOM(NAME)                                                                                \
  INLINE u32 NAME##_body(u32 a, u32 b, u32 c);                                                     \
  extern "C" __device__ __attribute__((used)) u32 NAME(u32 a, u32 b, u32 c) {                      \
    return NAME##_body(a, b, c);                                                                   \
  }                                                                                                \
  extern "C" __global__ void NAME##_run(u32 *out, const u32 *in) {                                 \
    u32 t = threadIdx.x;                                                                           \
    if (in[768 + t])                                                                               \
      out[t] = NAME##_body(in[t], in[256 + t], in[512 + t]);                                       \
  }                                                                                                \
  INLINE u32 NAME##_body(u32 a, u32 b, u32 c)

INLINE u32 uniform(u32 x) { return __builtin_amdgcn_readfirstlane(x); }
INLINE u32 perm(u32 hi, u32 lo, u32 selector) { return __builtin_amdgcn_perm(hi, lo, selector); }

INLINE u32 count_below(u64 mask, u32 base) {
  u32 low = __builtin_amdgcn_mbcnt_lo(u32(mask), base);
  return W == 32 ? low : __builtin_amdgcn_mbcnt_hi(u32(mask >> 32), low);
}
INLINE u32 lane() {
  u32 id = count_below(~0ull, 0);
  __builtin_assume(id < W);
  return id;
}
INLINE u64 ballot(bool p) {
#if RDNA
  return __builtin_amdgcn_ballot_w32(p);
#else
  return __builtin_amdgcn_ballot_w64(p);
#endif
}

// Whether this lane's bit is set in a uniform mask.
#if RDNA
__device__ bool inverse_ballot(u32) __asm("llvm.amdgcn.inverse.ballot.i32");
#else
__device__ bool inverse_ballot(u64) __asm("llvm.amdgcn.inverse.ballot.i64");
#endif

// A DPP move in which a missing or inactive source lane reads as 0, as with ds_bpermute.
template <int Control, int Banks = 15> INLINE u32 dpp(u32 x, u32 old = 0) {
  return __builtin_amdgcn_update_dpp(old, x, Control, 15, Banks, true);
}

template <int M> INLINE u32 lane_xor(u32 x) {
  if constexpr (M == 1)
    return dpp<0xb1>(x);
  else if constexpr (M == 2)
    return dpp<0x4e>(x);
#if RDNA
  else if constexpr (M < 16)
    return dpp<0x160 + M>(x);
  else
    return __builtin_amdgcn_permlanex16(x, x, 0x76543210, 0xfedcba98, false, true);
#else
  else if constexpr (M == 4)
    return dpp<0x114, 0xa>(x, dpp<0x104, 0x5>(x));
  else if constexpr (M == 8)
    return dpp<0x128>(x);
  else if constexpr (M == 16)
    return __builtin_amdgcn_ds_swizzle(x, 0x401f);
  else
    return __builtin_amdgcn_ds_bpermute((lane() ^ 32) << 2, x);
#endif
}

// RUN: grep -v '^ *// [A-Z-]*:' %s > %t.hip
// RUN: not wavefold-rewrite --fix --checks=legacy %t.hip -- %names --offload-arch=gfx90a 2> %t.err
// RUN: FileCheck %s < %t.hip
// RUN: grep -c 'warning:.*no safe edit' %t.err | grep -x 13
// RUN: cp %t.hip %t.once
// RUN: not wavefold-rewrite --fix --checks=legacy %t.hip -- %names --offload-arch=gfx1100
// RUN: cmp %t.hip %t.once

// CHECK: #include "wave-names.h"
// CHECK-NEXT: #include <wavefold/wave.hpp>
// CHECK-NOT: #include
#include "wave-names.h"

// CHECK: #define WAVE WAVEFOLD_WAVE_SIZE
#define WAVE __AMDGCN_WAVEFRONT_SIZE__
// CHECK: #if WAVEFOLD_WAVE_SIZE == 64
#if __AMDGCN_WAVEFRONT_SIZE == 64
// CHECK: INLINE u64 exec() { return wavefold::active_mask().bits(); }
INLINE u64 exec() { return __builtin_amdgcn_read_exec(); }
// CHECK: #elif WAVEFOLD_WAVE_SIZE == 32
#elif __AMDGCN_WAVEFRONT_SIZE == 32
// CHECK: INLINE u32 exec() { return static_cast<unsigned>(wavefold::active_mask()); }
INLINE u32 exec() { return __builtin_amdgcn_read_exec_lo(); }
#endif

#define SAME(x) (x)
#define SUM a + b

KERNEL compares(u64 *out, int a, u32 b, float x, u64 wide) {
  // CHECK: out[0] = wavefold::ballot(static_cast<unsigned int>(a) < b).bits();
  out[0] = __builtin_amdgcn_uicmp(a, b, 36);
  // CHECK: out[1] = ~wavefold::ballot((b & 1 /*ne*/) != 0).bits();
  out[1] = ~__builtin_amdgcn_uicmp(b & 1, /*ne*/ 0, 33);
  // CHECK: out[2] = wavefold::ballot(a > static_cast<int>(b)).bits();
  out[2] = __builtin_amdgcn_uicmp(a, b, 38);
  // CHECK: out[3] = wavefold::ballot(!(x >= static_cast<float>(0.5))).bits();
  out[3] = __builtin_amdgcn_fcmpf(x, 0.5, 12);
  // CHECK: out[4] = SAME(wavefold::ballot((SUM) == b).bits());
  out[4] = SAME(__builtin_amdgcn_uicmp(SUM, b, 32));
  // CHECK: out[5] = wavefold::ballot(wide == wavefold::active_mask().bits()).bits();
  out[5] = __builtin_amdgcn_uicmpl(wide, __builtin_amdgcn_read_exec(), 32);
}

// CHECK: return wavefold::ballot(static_cast<int>(a) <= 3).bits();
template <class T> __device__ u64 generic(T a) { return __builtin_amdgcn_sicmp(a, 3, 41); }

#define LO __builtin_amdgcn_mbcnt_lo
KERNEL counts(u32 *out, u64 m) {
  // CHECK: out[0] = wavefold::lane_id();
  out[0] = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(-1, 0));
  // CHECK: out[1] = wavefold::rank(wavefold::lane_mask(m), out[0] + 1);
  out[1] = __builtin_amdgcn_mbcnt_hi(m >> 32, __builtin_amdgcn_mbcnt_lo(u32(m), out[0] + 1));
  // CHECK: out[2] = wavefold::rank(wavefold::active_mask());
  out[2] = __builtin_amdgcn_mbcnt_hi(__builtin_amdgcn_read_exec_hi(),
                                     LO(__builtin_amdgcn_read_exec_lo(), 0));
  // CHECK: out[3] = wavefold::active_mask().low() ^ wavefold::active_mask().high();
  out[3] = __builtin_amdgcn_read_exec_lo() ^ __builtin_amdgcn_read_exec_hi();
}

template <int N> [[wavefold::block(N)]] __global__ void waves(int *out) {
  // CHECK: out[0] = static_cast<int>(wavefold::wave_id());
  out[0] = __builtin_amdgcn_readfirstlane(threadIdx.x / warpSize);
  int x = threadIdx.x;
  // CHECK: out[1] = static_cast<int>(wavefold::wave_id());
  out[1] = __builtin_amdgcn_readfirstlane(x / WAVE);
  // CHECK: out[2] = static_cast<int>(wavefold::wave_id());
  out[2] = __builtin_amdgcn_readfirstlane(threadIdx.x / __AMDGCN_WAVEFRONT_SIZE);
}

template <int N> __device__ int take(int width = warpSize);
// CHECK: constexpr int waves_in_block = 256 / WAVEFOLD_WAVE_SIZE;
constexpr int waves_in_block = 256 / warpSize;
KERNEL sizes(int *out) {
  // CHECK: int table[WAVEFOLD_WAVE_SIZE + 1];
  int table[warpSize + 1];
  // CHECK: const int width = WAVEFOLD_WAVE_SIZE, plain = warpSize;
  const int width = warpSize, plain = warpSize;
  // CHECK: out[warpSize] = take<width>() + take<WAVEFOLD_WAVE_SIZE>(plain);
  out[warpSize] = take<width>() + take<warpSize>(plain);
}

// Each of the following gets a warning and no edit.
// CHECK: Each of the following
// CHECK-NOT: {{wavefold::[a-z_]*id|active_mask|ballot|rank|WAVEFOLD}}
#define EXEC() __builtin_amdgcn_read_exec()
#define NAMED(x) (sizeof(#x) + (x))
#ifdef __AMDGCN_WAVEFRONT_SIZE
#endif
#ifdef __GFX9__
#define PREDICATE 36
#define WIDTH warpSize
#else
#define PREDICATE 34
#define WIDTH 32
#endif

void host() { char table[warpSize]; }
template <int P> __device__ u64 any_order(u32 a) { return __builtin_amdgcn_uicmp(a, 1, P); }

[[wavefold::block(64, 2)]] __global__ void rows(int *out) {
  *out = __builtin_amdgcn_readfirstlane(threadIdx.x / warpSize);
}

[[wavefold::block(128)]] __global__ void kept(u64 *out, u32 a, u64 m, u64 n) {
  out[0] = EXEC() + EXEC();
  out[1] = NAMED(__builtin_amdgcn_read_exec());
  out[2] = __builtin_amdgcn_uicmp(a, 1, PREDICATE);
  out[3] = __builtin_amdgcn_uicmp(a,
#ifdef OTHER
                                  2,
#else
                                  1,
#endif
                                  32);
  out[4] = __builtin_amdgcn_readfirstlane(threadIdx.x / 64);
  out[5] = __builtin_amdgcn_readfirstlane(threadIdx.x / WIDTH);
  out[6] = __builtin_amdgcn_mbcnt_hi(n >> 32, __builtin_amdgcn_mbcnt_lo(m, 0));
  u32 low = __builtin_amdgcn_mbcnt_lo(m, 0);
  m = n;
  out[7] = __builtin_amdgcn_mbcnt_hi(m >> 32, low);
  out[8] = __builtin_amdgcn_uicmp(a, 1, 99);
}

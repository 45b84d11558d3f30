// The few names of HIP that most test kernels need, without the second that its headers take to
// parse. The shuffles compute their source lane in the same steps as HIP 6 does, because that
// arithmetic is what the optimiser, and then wavefold, gets to see.
#pragma once

#include <wavefold/wave.hpp>

/// The signature that Program::run and wavefold-run expect, after any leading attributes.
#define KERNEL(Name, ...)                                                                          \
  extern "C" __VA_ARGS__ __global__ void Name(u32 *__restrict out, const u32 *__restrict in)
#define INLINE static __device__ inline __attribute__((always_inline))

using u32 = unsigned;
using u64 = unsigned long long;

// After HIP's own headers, the same kernels use the real functions.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(Threads) __attribute__((amdgpu_flat_work_group_size(1, Threads)))

constexpr int warpSize = WAVEFOLD_WAVE_SIZE;

struct Index3 {
  u32 x, y, z;
};
#define INDEX3(Builtin) (Index3{Builtin##_x(), Builtin##_y(), Builtin##_z()})
#define threadIdx INDEX3(__builtin_amdgcn_workitem_id)
#define blockIdx INDEX3(__builtin_amdgcn_workgroup_id)
#define blockDim INDEX3(__builtin_amdgcn_workgroup_size)

INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

INLINE u32 __lane_id() { return __builtin_amdgcn_mbcnt_hi(-1, __builtin_amdgcn_mbcnt_lo(-1, 0)); }
INLINE u32 __popcll(u64 mask) { return __builtin_popcountll(mask); }

INLINE u64 __ballot(int predicate) {
#if WAVEFOLD_WAVE_SIZE == 32
  return __builtin_amdgcn_ballot_w32(predicate);
#else
  return __builtin_amdgcn_ballot_w64(predicate);
#endif
}

/// Reads a value of one or two words from another lane.
template <class T> INLINE T fromLane(T value, int source) {
  if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(
        T, __builtin_amdgcn_ds_bpermute(source << 2, __builtin_bit_cast(int, value)));
  } else {
    u64 bits = __builtin_bit_cast(u64, value);
    u64 low = fromLane(u32(bits), source), high = fromLane(u32(bits >> 32), source);
    return __builtin_bit_cast(T, high << 32 | low);
  }
}

/// `self & ~(width - 1)`: the first lane of the group that a shuffle stays in.
INLINE int groupStart(int lane, int width) { return lane & ~(width - 1); }

template <class T> INLINE T __shfl(T value, int source, int width = warpSize) {
  return fromLane(value, (source & (width - 1)) + groupStart(__lane_id(), width));
}

template <class T> INLINE T __shfl_up(T value, u32 distance, int width = warpSize) {
  int lane = __lane_id(), source = lane - distance;
  return fromLane(value, source < groupStart(lane, width) ? lane : source);
}

template <class T> INLINE T __shfl_down(T value, u32 distance, int width = warpSize) {
  int lane = __lane_id(), source = lane + distance;
  return fromLane(value, int((lane & (width - 1)) + distance) >= width ? lane : source);
}

template <class T> INLINE T __shfl_xor(T value, int mask, int width = warpSize) {
  int lane = __lane_id(), source = lane ^ mask;
  return fromLane(value, source >= groupStart(lane + width, width) ? lane : source);
}

#endif

/// Shuffles any type a word at a time. As in HIP 7, lanes that are not read may leave it unset.
template <class T, class Move> INLINE T eachWord(__attribute__((maybe_undef)) T value, Move move) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (u32 &word : words)
    word = move(word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

/// The value of lane ^ 1. It waits for its operand only where that may come from the stack.
INLINE u32 neighbourByAssembly(u32 x) {
#ifdef __OPTIMIZE__
#define WAIT ""
#else
#define WAIT "s_nop 1\n"
#endif
  u32 y;
  asm volatile(WAIT
               "v_mov_b32_dpp %0, %1 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1"
               : "=v"(y)
               : "v"(x));
#undef WAIT
  return y;
}

template <class To, class From> INLINE To as(From bits) { return __builtin_bit_cast(To, bits); }

using u16 = unsigned short;
using f16 = _Float16;
using f16x2 = _Float16 __attribute__((ext_vector_type(2)));
struct Mixed {
  u16 low;
  f16 middle;
  float high;
};

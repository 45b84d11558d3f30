// Look-alikes of what is new in the headers of HIP 7, for a system that has older ones. They hand
// the optimiser the same kind of code. Use this or MiniHip.h, not both.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

/// No constant expression: its value is known only to the optimiser.
inline __device__ const struct WarpSize {
  __device__ operator int() const { return __builtin_amdgcn_wavefrontsize(); }
} warpSize{};

template <int Axis> struct ThreadCoordinate {
  __device__ operator unsigned() const {
    return Axis == 0   ? __builtin_amdgcn_workitem_id_x()
           : Axis == 1 ? __builtin_amdgcn_workitem_id_y()
                       : __builtin_amdgcn_workitem_id_z();
  }
};
inline __device__ const struct {
  ThreadCoordinate<0> x;
  ThreadCoordinate<1> y;
  ThreadCoordinate<2> z;
} threadIdx{};

struct Index3 {
  unsigned x, y, z;
};
#define INDEX3(Builtin) (Index3{Builtin##_x(), Builtin##_y(), Builtin##_z()})
#define blockDim INDEX3(__builtin_amdgcn_workgroup_size)

__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}

/// 64 bits wide in either wave size.
__device__ inline unsigned long long __ballot(int holds) {
  return __builtin_amdgcn_uicmp(holds, 0, 33);
}
__device__ inline unsigned long long __activemask() { return __ballot(1); }

__device__ inline int __lane_id() {
  int low = __builtin_amdgcn_mbcnt_lo(-1, 0);
  return warpSize == 32 ? low : __builtin_amdgcn_mbcnt_hi(-1, low);
}

/// Clang freezes such an argument, so that only some lanes need have set it.
#define SHUFFLED __attribute__((maybe_undef)) unsigned

__device__ inline unsigned __shfl(SHUFFLED value, int source, int width = warpSize) {
  return __builtin_amdgcn_ds_bpermute(((source & (width - 1)) + (__lane_id() & -width)) << 2,
                                      value);
}

__device__ inline unsigned __shfl_xor(SHUFFLED value, int bits, int width = warpSize) {
  int lane = __lane_id(), source = lane ^ bits;
  return __builtin_amdgcn_ds_bpermute((source >= ((lane + width) & -width) ? lane : source) << 2,
                                      value);
}

__device__ inline unsigned __shfl_up(SHUFFLED value, unsigned distance, int width = warpSize) {
  int lane = __lane_id(), source = lane - distance;
  return __builtin_amdgcn_ds_bpermute((source < (lane & -width) ? lane : source) << 2, value);
}

__device__ inline unsigned __shfl_down(SHUFFLED value, unsigned distance, int width = warpSize) {
  int lane = __lane_id();
  bool leaves = int((lane & (width - 1)) + distance) >= width;
  return __builtin_amdgcn_ds_bpermute((leaves ? lane : lane + distance) << 2, value);
}

/// A loop with one turn for each distinct mask, which must be that of the lanes that hold it.
template <class Mask> __device__ unsigned long long checkedMask(Mask mask) {
  static_assert(sizeof(Mask) == 8, "The mask must be a 64-bit integer.");
  if (warpSize == 32)
    mask &= ~0u;
  for (bool waiting = true; __ballot(waiting);) {
    if (!waiting)
      continue;
    unsigned low = __builtin_amdgcn_readfirstlane(mask),
             high = __builtin_amdgcn_readfirstlane(1ull * mask >> 32);
    waiting = mask != (1ull * high << 32 | low);
#ifndef NDEBUG
    if (!waiting && mask != __activemask())
      __builtin_trap();
#endif
  }
  return mask;
}

template <class Mask> __device__ unsigned long long __ballot_sync(Mask mask, int holds) {
  return checkedMask(mask) & __ballot(holds);
}
template <class Mask> __device__ int __any_sync(Mask mask, int holds) {
  return __ballot_sync(mask, holds) != 0;
}
template <class Mask> __device__ int __all_sync(Mask mask, int holds) {
  return __ballot_sync(mask, !holds) == 0;
}

#define SYNC_FORM(Shuffle)                                                                         \
  template <class Mask>                                                                            \
  __device__ unsigned Shuffle##_sync(Mask mask, unsigned value, int lane, int width = warpSize) {  \
    checkedMask(mask);                                                                             \
    return Shuffle(value, lane, width);                                                            \
  }
SYNC_FORM(__shfl)
SYNC_FORM(__shfl_up)
SYNC_FORM(__shfl_down)
SYNC_FORM(__shfl_xor)
#undef SYNC_FORM

namespace cooperative_groups {

struct thread_block {
  static __device__ unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
};
__device__ inline thread_block this_thread_block() { return {}; }

template <unsigned Size> struct thread_block_tile {
  __device__ unsigned thread_rank() const { return thread_block::thread_rank() % Size; }
  __device__ unsigned meta_group_rank() const { return thread_block::thread_rank() / Size; }
  __device__ unsigned shfl(unsigned value, int source) const { return __shfl(value, source, Size); }
  __device__ unsigned shfl_down(unsigned value, unsigned distance) const {
    return __shfl_down(value, distance, Size);
  }
  __device__ unsigned long long ballot(int holds) const {
    unsigned first = thread_block::thread_rank() % warpSize / Size * Size;
    return __ballot_sync(~0ull >> (64 - Size) << first, holds) >> first;
  }
};
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(thread_block) {
  return {};
}

} // namespace cooperative_groups

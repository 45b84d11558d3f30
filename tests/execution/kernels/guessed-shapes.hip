// Kernels that gain from a body for their guessed shape. GuessedShapes.cpp has their values.
#include "tests/lit/Inputs/launch.h"
#include "tests/support/MiniHip.h"

INLINE u32 flatId() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

/// The row's words are scalar loads where the row is the same in a whole wave.
INLINE u32 hashOfRow(const u32 *in, u32 row) {
  u32 hash = 0;
  for (u32 i = 0; i < in[0]; ++i)
    hash = hash * 31 + in[1 + row * 7 + i];
  return hash;
}

INLINE void hashRows(u32 *out, const u32 *in, u32 row) {
  // The first lane of a wave is not always active, and the kernel has a divergent exit.
  if (flatId() % 5)
    out[flatId()] = hashOfRow(in, row) + __lane_id();
}

KERNEL(launched) { hashRows(out, in, flatId() / 64); }
KERNEL(in_helper) { hashRows(out, in, flatId() / 64); }
KERNEL(by_rows) { hashRows(out, in, threadIdx.y); }
KERNEL(by_openmp) { hashRows(out, in, flatId() / 64); }
KERNEL(pasted) { hashRows(out, in, flatId() / 64); }

// These two read no other id, so they are guessed to be 1-D. The threads of a column agree.
KERNEL(unread) { out[threadIdx.x] = hashOfRow(in, threadIdx.x / 64); }
KERNEL(bounded, __launch_bounds__(256)) {
  out[threadIdx.x] = hashOfRow(in, threadIdx.x / 64) + blockDim.x;
}

// The callee also serves the general body, so it must not learn the guess.
static __device__ __attribute__((noinline)) u32 waveInCallee() {
  return __builtin_amdgcn_wave_id();
}
KERNEL(with_state) {
  __shared__ u32 shared[256];
  u32 own[8];
  for (u32 i = 0; i < 8; ++i)
    own[i] = in[i + 1] + flatId();
  shared[flatId()] = hashOfRow(in, flatId() / 64);
  __syncthreads();
  out[flatId()] = shared[flatId() ^ 1] + own[in[flatId() + 1] % 8] + waveInCallee();
}

// Without `restrict`, a store in one body would forbid the other's scalar loads.
extern "C" __global__ void aliased(u32 *out, const u32 *in) {
  hashRows(out, in, flatId() / 64 + in[1] % 2);
}

struct Sizes {
  dim3 grid, block;
};
template <class Kernel> void launch(Kernel kernel, const Sizes &sizes, u32 *out) {
  kernel<<<sizes.grid, sizes.block>>>(out, out);
}

// The host's compile alone defines _OPENMP, and sees the second launch of `pasted`.
#ifdef _OPENMP
constexpr int Threads = 128;
#else
constexpr int Threads = 64;
#endif
#define LAUNCH(End) pas##End<<<1, 128>>>(out, out)

void host(u32 *out) {
  launched<<<1, dim3(64, 4)>>>(out, out);
  with_state<<<1, 128>>>(out, out);
  aliased<<<1, 128>>>(out, out);
  const Sizes sizes = {1, dim3(16, 16)};
  launch(in_helper, sizes, out);
  by_openmp<<<1, Threads>>>(out, out);
  pasted<<<1, 64>>>(out, out);
#ifndef __HIP_DEVICE_COMPILE__
  LAUNCH(ted);
#endif
}

// Every id and exec mask, as each thread sees it. `in` holds the block's three sizes, then "is
// active" for each thread.
#include "tests/execution/kernels/IdFields.h"
#include "tests/support/MiniHip.h"

#ifndef __WAVEFOLD__
#define __builtin_amdgcn_wave_id wavefold::wave_id
#endif

// Each kernel has a callee of its own, which may therefore learn the kernel's shape.
template <int Kernel> static __device__ __attribute__((noinline)) u32 idsInCallee() {
  return __builtin_amdgcn_wave_id() << 16 | __lane_id();
}

template <int Kernel> INLINE void report(u32 *out, const u32 *in) {
  u32 flat = threadIdx.x + in[0] * (threadIdx.y + in[1] * threadIdx.z);
  u32 index = blockIdx.x * in[0] * in[1] * in[2] + flat;
  if (!in[3 + index])
    return;
  out += index * FieldCount;
  out[WaveSize] = wavefold::wave_size();
  out[LaneId] = wavefold::lane_id();
  out[WaveId] = wavefold::wave_id();
  out[WaveCount] = wavefold::wave_count();
  out[FlatThreadId] = wavefold::flat_thread_id();
  out[ActiveLow] = wavefold::active_mask().low();
  out[ActiveHigh] = wavefold::active_mask().high();
  out[BuiltinWaveId] = __builtin_amdgcn_wave_id();
  out[InCallee] = idsInCallee<Kernel>();
  out[MbcntPair] = __lane_id();
  out[MbcntLow] = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  out[MbcntWithBase] = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 5));
  out[ExecLow] = __builtin_amdgcn_read_exec_lo();
  out[ExecHigh] = __builtin_amdgcn_read_exec_hi();
  out[WholeExecLow] = __builtin_amdgcn_read_exec();
  out[WholeExecHigh] = __builtin_amdgcn_read_exec() >> 32;
}

KERNEL(undeclared) { report<0>(out, in); }
KERNEL(bounded_32, __launch_bounds__(32)) { report<1>(out, in); }
KERNEL(bounded_64, __launch_bounds__(64)) { report<2>(out, in); }

#ifdef __WAVEFOLD__
#define DECLARED(X, Y, Z)                                                                          \
  KERNEL(declared_##X##_##Y##_##Z, WAVEFOLD_BLOCK(X, Y, Z)) {                                      \
    report<(X << 20 | Y << 10 | Z)>(out, in);                                                      \
  }
FOR_EACH_BLOCK(DECLARED)
#endif

// What the reproducers share. They call builtins directly, so that stock Clang meets each fault.
#pragma once

#include "tests/support/MiniHip.h"

/// The value of lane ^ 1.
INLINE u32 neighbour(u32 x) { return __builtin_amdgcn_mov_dpp(x, 0xb1, 15, 15, true); }

/// Whether this lane's bit is set in a uniform mask.
#if WAVEFOLD_WAVE_SIZE == 32
__device__ bool ownBit(u32) __asm("llvm.amdgcn.inverse.ballot.i32");
#else
__device__ bool ownBit(u64) __asm("llvm.amdgcn.inverse.ballot.i64");
#endif

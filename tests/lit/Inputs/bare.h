// Enough of HIP for a test that does not need its headers, which take a second to parse.
#pragma once

#include "launch.h"

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __launch_bounds__(N) __attribute__((amdgpu_flat_work_group_size(1, N)))
#define KERNEL extern "C" __global__ void
#define FUNCTION extern "C" __attribute__((device, used))
#define INLINE static __attribute__((device, always_inline)) inline

using u32 = unsigned;
using u64 = unsigned long long;

INLINE u32 tx() { return __builtin_amdgcn_workitem_id_x(); }
INLINE u32 ty() { return __builtin_amdgcn_workitem_id_y(); }
INLINE u32 tz() { return __builtin_amdgcn_workitem_id_z(); }
INLINE u32 lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

/// lane() ^ bit, in a form of which no stock LLVM makes a DPP move by itself.
INLINE u32 partner(u32 bit) { return lane() & bit ? lane() - bit : lane() + bit; }

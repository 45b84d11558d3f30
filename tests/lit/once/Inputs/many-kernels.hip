// More kernels than wavefold-report shows in detail.
#include "bare.h"

INLINE u32 swapped(u32 word) { return __builtin_amdgcn_ds_bpermute(partner(1) * 4, word); }

// A higher N changes more.
template <int N> __global__ void swaps(u32 *values) {
  u32 mine = values[tx()];
#pragma unroll
  for (int i = 0; i < N; ++i)
    mine += swapped(mine);
  values[tx()] = mine;
}
void (*instances[])(u32 *) = {swaps<2>, swaps<3>, swaps<4>, swaps<5>,  swaps<6>,
                              swaps<7>, swaps<8>, swaps<9>, swaps<10>, swaps<11>};

KERNEL once(u32 *values) { values[tx()] += swapped(values[tx()]); }
KERNEL untouched(u32 *values) { *values = 1; }
KERNEL refuses(u32 *values) { values[tx()] = __builtin_amdgcn_ds_bpermute(values[tx()], tx()); }

// Without never-dearer this gets more vector instructions, which bound it already.
KERNEL grows(u32 *values) {
  u32 x = values[tx()];
#pragma unroll
  for (int i = 0; i < 8; ++i)
    x *= __builtin_amdgcn_ds_bpermute(partner(4) * 4, x);
  values[tx()] = x;
}

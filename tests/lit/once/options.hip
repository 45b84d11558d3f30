// DEFINE: %{compile} = %clang -x hip --offload-arch=gfx900 --cuda-device-only -nogpuinc -nogpulib \
// DEFINE:   -I%S/../Inputs -O2 -S -o - %plugin %s
// RUN: %{compile} -fplugin-arg-wavefold-help | FileCheck %s --check-prefix=HELP
// HELP: shapes=declared|infer
// HELP: exec-mask
// HELP: wave-id {{.*}} (always on)

// RUN: not %{compile} -fplugin-arg-wavefold-fast 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: wavefold: unknown option 'fast'; -fplugin-arg-wavefold-help lists
// RUN: not %{compile} -fplugin-arg-wavefold-disable=mbcnt,x 2>&1 | FileCheck %s --check-prefix=RULE
// RULE: error: wavefold: there is no rule 'x' to disable
// RUN: not %{compile} -fplugin-arg-wavefold-disable=wave-id 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: 'wave-id' cannot be disabled
// RUN: not %{compile} -fplugin-arg-wavefold-shape-guard=no 2>&1 | FileCheck %s --check-prefix=GUARD
// GUARD: shape-guard takes 'on' or 'off', not 'no'
// RUN: not %{compile} -fplugin-arg-wavefold-shapes 2>&1 | FileCheck %s --check-prefix=SHAPES
// SHAPES: shapes takes 'declared' or 'infer', not ''

// RUN: %{compile} | not grep v_mbcnt
// RUN: %{compile} -fplugin-arg-wavefold-disable=mbcnt | grep v_mbcnt
// RUN: %{compile} -Rpass=wavefold -Rpass-missed=wavefold 2>&1 | FileCheck %s --check-prefix=REMARK
#include "bare.h"

// REMARK-DAG: options.hip:[[@LINE+3]]:{{.*}} remark: shape-guard: {{.*}} 64,1,1 [-Rpass=wavefold]
// The remark names the inlined line, and not the call.
// REMARK-DAG: bare.h:{{.*}} remark: mbcnt: taking the lane id from threadIdx.x
[[wavefold::block(64)]] __global__ void shaped(u32 *out) { *out = lane(); }

// A function with a reserved name is the toolchain's, so here it does name the call.
INLINE u32 __lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
// REMARK-DAG: options.hip:[[@LINE+1]]:{{.*}} remark: mbcnt: taking the lane id from threadIdx.x
[[wavefold::block(64)]] __global__ void through_header(u32 *out) { *out = __lane(); }

#pragma clang diagnostic ignored "-Wdeprecated-pragma"
#if __WAVEFOLD__ != 1 || __AMDGCN_WAVEFRONT_SIZE != 64 || __AMDGCN_WAVEFRONT_SIZE__ != 64
#error "a macro is missing"
#endif

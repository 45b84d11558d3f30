// RUN: %clang %gpu %plugin -O2 -fplugin-arg-wavefold-shape-guard=off %s | %check
// RUN: %clang %gpu %plugin -O0 %s > %t
// GlobalISel in LLVM 23 cannot select a read of blockDim.y, with or without the plugin.
// RUN: %if !llvm23 %{ %clang %gpu %plugin -O3 -mllvm -global-isel %s > %t %}
#include "bare.h"

// CHECK-LABEL: {{^}}any_shape:
// GFX9: v_readfirstlane_b32 [[S:s[0-9]+]]
// GFX9: s_lshr_b32 {{s[0-9]+}}, [[S]], 6
// GFX10: v_readfirstlane_b32
// GFX11: v_readfirstlane_b32
// GFX12-NOT: v_readfirstlane_b32
// GFX12: s_bfe_u32 {{s[0-9]+}}, ttmp8, 0x50019
// GFX9: .amdhsa_system_vgpr_workitem_id 2
KERNEL any_shape(u32 *out) { *out = __builtin_amdgcn_wave_id(); }

// CHECK-LABEL: {{^}}one_dimension:
// CHECK-NOT: {{v_mad|v_mul}}
// CHECK: .amdhsa_system_vgpr_workitem_id 0
extern "C" [[wavefold::block(256)]] __global__ void one_dimension(u32 *out) {
  *out = __builtin_amdgcn_wave_id();
}

// CHECK-LABEL: {{^}}one_wave:
// CHECK-NOT: {{v_readfirstlane|ttmp8}}
// CHECK: s_endpgm
extern "C" [[wavefold::block(8, 4)]] __global__ void one_wave(u32 *out) {
  *out = __builtin_amdgcn_wave_id();
}

// CHECK-LABEL: {{^}}one_wave_by_bounds:
// CHECK-NOT: {{v_readfirstlane|ttmp8}}
// CHECK: s_endpgm
KERNEL __launch_bounds__(32) one_wave_by_bounds(u32 *out) { *out = __builtin_amdgcn_wave_id(); }

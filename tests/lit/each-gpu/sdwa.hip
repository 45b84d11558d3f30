// The permute rule would take these packs before the machine pass sees them.
// DEFINE: %{compile} = %clang %gpu %plugin -fplugin-arg-wavefold-disable=permute %s
// RUN: %{compile} -O3 -Rpass=wavefold -Rpass-missed=wavefold 2> %t | %check
// RUN: %if sdwa %{ FileCheck %s --check-prefix=REMARK < %t %} %else %{ not grep sdwa: %t %}
// RUN: %{compile} -O1 | %check
#include "bare.h"

// CHECK-LABEL: {{^}}pack:
// SDWA: v_lshlrev_b32_e32 [[HIGH:v[0-9]+]], 16, v1
// SDWA-NEXT: v_or_b32_sdwa v0, [[HIGH]], v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:WORD_0
// SDWA-NEXT: s_setpc
// NOSDWA-NOT: sdwa
// REMARK: sdwa.hip:[[#@LINE+1]]:{{.*}} sdwa: packed two halves without a mask
FUNCTION u32 pack(u32 a, u32 b) { return (a & 0xffff) | b << 16; }

// CHECK-LABEL: {{^}}shared_mask:
// CHECK-NOT: sdwa
// CHECK: s_setpc
// REMARK: sdwa: the masked half has other users
FUNCTION u32 shared_mask(u32 a, u32 b, u32 *kept) {
  *kept = a & 0xffff;
  return (a & 0xffff) | b << 16;
}

// CHECK-LABEL: {{^}}byte_sum:
// SDWA: v_add_{{(nc_)?}}u32_sdwa {{.*}} src0_sel:BYTE_{{[12]}} src1_sel:BYTE_{{[12]}}
// SDWA-NEXT: v_add_{{(nc_)?}}u32_e32
// SDWA-NEXT: s_setpc
FUNCTION u32 byte_sum(u32 a, u32 b, u32 c) { return (a >> 8 & 255) + (b >> 16 & 255) + c; }

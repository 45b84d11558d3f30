// RUN: %clang %gpu %plugin -O3 %s | %check
// RUN: %clang %gpu %plugin -O3 -mcode-object-version=4 %s | %check
// RUN: %clang %gpu %plugin -O3 -fplugin-arg-wavefold-shape-guard=off %s | not grep s_trap
#include "bare.h"

// The comparison is scalar, and the runtime is not told a required size.
// CHECK-LABEL: {{^}}declared:
// CHECK-NOT: {{v_cmp|global_load|saveexec}}
// CHECK: 0x20040
// CHECK-NOT: {{v_cmp|global_load|saveexec}}
// CHECK: s_cbranch_scc
// CHECK: s_trap 2
extern "C" [[wavefold::block(64, 2)]] __global__ void declared(u32 *out) { *out = 1; }

// If the trap returns, the wave ends: no branch leads back to the body, even to one that diverges.
// CHECK-LABEL: {{^}}divergent:
// CHECK: global_store
// CHECK: s_trap 2
// CHECK-NOT: {{global_store|s_c?branch_?(scc|vcc|execz)}}
// CHECK: {{s_endpgm|s_sethalt}}
extern "C" [[wavefold::block(64)]] __global__ void divergent(u32 *out) {
  if (out[tx()])
    out[tx()] = 1;
}

// CHECK-LABEL: {{^}}undeclared:
// CHECK-NOT: {{s_trap|reqd_workgroup_size}}
KERNEL undeclared(u32 *out) { *out = 1; }

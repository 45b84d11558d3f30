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

// CHECK-LABEL: {{^}}undeclared:
// CHECK-NOT: {{s_trap|reqd_workgroup_size}}
KERNEL undeclared(u32 *out) { *out = 1; }

// Kernels this small would get their vector loads back, as the scalar unit would be the busiest.
// RUN: %clang %gpu %plugin -fplugin-arg-wavefold-disable=never-dearer -O3 -Rpass-missed=wavefold \
// RUN:   %s 2> %t | %check
// RUN: FileCheck %s --check-prefix=MISSED < %t
#include "bare.h"

#define SHAPED(NAME, ...)                                                                          \
  extern "C" [[wavefold::__VA_ARGS__]] __global__ void NAME(u32 *__restrict out,                   \
                                                            const u32 *__restrict in)

// CHECK-LABEL: {{^}}row_per_wave:
// CHECK-COUNT-1: v_readfirstlane
// CHECK-NOT: {{v_readfirstlane|global_load}}
// CHECK: .amdhsa_kernel
SHAPED(row_per_wave, block(256)) { out[tx()] = in[tx() / 64] + in[tx() & ~63]; }

// CHECK-LABEL: {{^}}odd_rows_flat:
// CHECK-NOT: global_load
// CHECK: .amdhsa_kernel
SHAPED(odd_rows_flat, block(48, 4)) { out[tx()] = in[(ty() * 48 + tx()) / 64]; }

// CHECK-LABEL: {{^}}scalar_branch:
// CHECK-NOT: {{saveexec|v_cmp}}
// CHECK: .amdhsa_kernel
SHAPED(scalar_branch, block_1d) {
  if (tx() < 128)
    out[tx()] = 1;
}

// CHECK-LABEL: {{^}}strided:
// CHECK-NOT: global_load
// CHECK: .amdhsa_kernel
SHAPED(strided, block(256)) {
  for (u32 i = tx(); i < in[0]; i += __builtin_amdgcn_workgroup_size_x())
    out[i] = in[i / 64];
}

// CHECK-LABEL: {{^}}signed_id:
// CHECK: global_load
// MISSED: uniform-wave.hip:[[@LINE+3]]:{{.*}} uniform-wave: {{.*}} if it were unsigned
SHAPED(signed_id, block(256)) {
  int id = __builtin_amdgcn_workgroup_id_x() * 256 + tx();
  out[id] = in[id / 64];
}

// CHECK-LABEL: {{^}}half_wave:
// W32-NOT: global_load
// W64: global_load
// CHECK: .amdhsa_kernel
SHAPED(half_wave, block(256)) { out[tx()] = in[tx() / 32]; }

// CHECK-LABEL: {{^}}odd_rows:
// CHECK-NOT: v_readfirstlane
// CHECK: global_load
SHAPED(odd_rows, block(65, 2)) { out[tx()] = in[tx() / 64]; }

// CHECK-LABEL: {{^}}no_gain:
// CHECK-NOT: v_readfirstlane
// CHECK: .amdhsa_kernel
// MISSED: uniform-wave.hip:[[@LINE+1]]:{{.*}} uniform-wave: {{.*}} but no load, branch or
SHAPED(no_gain, block(256)) { out[tx()] = tx() / 64; }

// CHECK-LABEL: {{^}}users_own:
// CHECK: v_readfirstlane
// CHECK-NOT: v_readfirstlane
// CHECK: .amdhsa_kernel
SHAPED(users_own, block(256)) { out[tx()] = in[u32(__builtin_amdgcn_readfirstlane(tx() / 64))]; }

// CHECK-LABEL: {{^}}after_acquire:
// CHECK-NOT: v_readfirstlane
// CHECK: .amdhsa_kernel
SHAPED(after_acquire, block(256)) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  // MISSED: uniform-wave.hip:[[@LINE+1]]:{{.*}} no load, branch or longer computation
  out[tx()] = out[512 + tx() / 64];
}

// CHECK-LABEL: {{^}}after_barrier:
// CHECK: v_readfirstlane
SHAPED(after_barrier, block(256)) {
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  out[tx()] = in[tx() / 64];
}

// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -Rpass=wavefold -Rpass-missed=wavefold %s 2> %t | %check
// RUN: grep ': wave-atomic:' %t | FileCheck %s --check-prefix=SAYS
// RUN: grep -c ': wave-atomic:' %t | grep -x 4
// RUN: %clang %gpu -I%root -I%root/headers %plugin -O3 -fplugin-arg-wavefold-reorder-floats %s \
// RUN:   | FileCheck %s --check-prefix=REORDER
#include "tests/support/MiniHip.h"
#define T threadIdx.x

// A wave that is certainly full needs neither a loop nor whole-wave mode.
// CHECK-LABEL: {{^}}full_waves:
// CHECK-NOT: {{s_ff1|s_ctz|s_or_saveexec}}
// CHECK: _dpp
// CHECK-NOT: {{s_ff1|s_ctz|s_or_saveexec}}
// CHECK: global_atomic_add
// CHECK-NOT: global_atomic
// CHECK: .Lfunc_end
// SAYS-DAG: remark: {{.*}}combining the lanes of this atomic with moves
KERNEL(full_waves, WAVEFOLD_BLOCK(256)) { __atomic_fetch_add(out, in[T], __ATOMIC_RELAXED); }

// CHECK-LABEL: {{^}}keeps_its_ordering:
// CHECK: global_atomic_add
// CHECK: {{buffer_(wbinvl1|inv|gl._inv)|global_inv}}
// SAYS-DAG: remark: {{.*}}combining the lanes
KERNEL(keeps_its_ordering) {
  if (in[T] & 1)
    out[T + 1] = __atomic_fetch_add(out, in[T], __ATOMIC_ACQUIRE);
}

// CHECK-LABEL: {{^}}floats:
// CHECK-NOT: _dpp
// CHECK: .Lfunc_end
// SAYS-DAG: remark: {{.*}}one by one: floats keep their order without reorder-floats
// REORDER-LABEL: {{^}}floats:
// REORDER: v_add_f32_dpp
// REORDER-LABEL: {{^}}one_lane:
KERNEL(floats) {
  __shared__ float sum;
  __atomic_fetch_add(&sum, as<float>(in[T]), __ATOMIC_RELAXED);
}

// CHECK-LABEL: {{^}}one_lane:
// CHECK-NOT: _dpp
// SAYS-DAG: remark: {{.*}}one by one: few lanes run it
KERNEL(one_lane) {
  if (T % 32 == 0)
    __atomic_fetch_add(out, in[T], __ATOMIC_RELAXED);
}

// CHECK-LABEL: {{^}}many_addresses:
// CHECK-NOT: _dpp
KERNEL(many_addresses) { __atomic_fetch_add(out + T % 4, in[T], __ATOMIC_RELAXED); }

// CHECK-LABEL: {{^}}one_value:
// CHECK-NOT: _dpp
KERNEL(one_value) { __atomic_fetch_add(out, in[0], __ATOMIC_RELAXED); }

// When a kernel gets a second body. tests/execution/GuessedShapes.cpp runs such kernels.
// DEFINE: %{compile} = %clang %gpu %config -O3 %s
// DEFINE: %{infer} = %{compile} -fplugin-arg-wavefold-shapes=infer
// RUN: %{infer} -Rpass=wavefold -Rpass-missed=wavefold 2> %t.remarks > %t.s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: FileCheck %s --implicit-check-not=s_trap --implicit-check-not=trial < %t.s

// Debug information changes no decision.
// RUN: %{infer} -g -Rpass=wavefold -Rpass-missed=wavefold 2>&1 > %t.debug \
// RUN:   | FileCheck %s --check-prefix=REMARK

// A kernel that keeps one body is as it is without the option.
// DEFINE: %{declined} = sed -n "/^no_gain:/,/^.Lfunc_end5/p" | grep -v "^ *;"
// RUN: %{compile} | %{declined} > %t.plain && cat %t.s | %{declined} | diff - %t.plain
// Stock LLVM 23 reads a first lane in `labelled`.
// DEFINE: %{none} = sed "/^labelled:/,/^.Lfunc_end/d" | not grep v_readfirstlane
// RUN: %{infer} -fplugin-arg-wavefold-disable=shape-guess | %{none}
// RUN: %{infer} -Os | %{none}
#include "bare.h"

INLINE u32 hash(const u32 *in, u32 row) {
  u32 sum = 0;
  for (u32 i = 0; i < in[0]; ++i)
    sum = sum * 31 + in[row * 7 + i];
  return sum;
}

// REMARK-DAG: shape-guess.hip:[[@LINE+8]]:{{.*}} shape-guess: blocks of ?,1,1 get a body of their own
// REMARK-DAG: shape-guess.hip:[[@LINE+7]]:{{.*}} uniform-wave: this is equal in all lanes
// CHECK-LABEL: {{^}}gains:
// CHECK: s_cbranch_scc
// CHECK: v_readfirstlane_b32
// CHECK-NOT: global_load
// CHECK: s_endpgm
// CHECK: global_load
KERNEL gains(u32 *out, const u32 *in) { out[tx()] = hash(in, tx() / 64); }

// REMARK-DAG: shape-guess.hip:[[@LINE+1]]:{{.*}} as it would save no more than its test costs
KERNEL no_gain(u32 *out) { out[tx()] = tx() / 64; }

// Whole waves would spare the sum its fallback, which a whole wave does not run anyway.
// REMARK-DAG: shape-guess.hip:[[@LINE+1]]:{{.*}} 64n,1,1, as it would save no more
KERNEL cold_gain(u32 *out) {
  u32 sum = out[tx()];
  for (u32 bit = 32; bit; bit /= 2)
    sum += __builtin_amdgcn_ds_bpermute((lane() ^ bit) * 4, sum);
  out[tx()] = sum + __builtin_amdgcn_workgroup_size_x();
}

// REMARK-DAG: shape-guess.hip:[[@LINE+1]]:{{.*}} as it holds code that must not be copied
KERNEL labelled(u32 *out, const u32 *in) {
  asm volatile("unique: s_nop 0");
  out[tx()] = hash(in, tx() / 64);
}

#define FIVE(Tens, A, B, C, D, E)                                                                  \
  "s" #Tens #A, "s" #Tens #B, "s" #Tens #C, "s" #Tens #D, "s" #Tens #E
#define TEN(Tens) FIVE(Tens, 0, 1, 2, 3, 4), FIVE(Tens, 5, 6, 7, 8, 9)

// The scalar loads would need SGPRs above those that the assembly takes.
// REMARK-DAG: shape-guess.hip:[[@LINE+1]]:{{.*}} as it would lower the occupancy
KERNEL __launch_bounds__(256) crowded(u32 *__restrict out, const u32 *__restrict in) {
  u32 row = tx() / 64, a = row, b = row + 1, c = row + 2, d = row + 3;
  for (u32 i = 0, count = in[0]; i < count; ++i) {
    asm volatile("" ::: TEN(), TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6));
    a = a * b + in[row + i], b = b * c + i, c = c * d + i, d = d * a + i;
  }
  out[tx()] = a ^ b ^ c ^ d;
}

// Each body would get its own array.
// REMARK-DAG: shape-guess.hip:[[@LINE+1]]:{{.*}} as it would take more scratch or LDS
KERNEL with_array(u32 *__restrict out, const u32 *__restrict in) {
  auto *own = (u32 *)__builtin_alloca(160);
  for (u32 i = 0; i < 40; ++i)
    own[i] = in[i] + tx();
  out[tx()] = own[hash(in, tx() / 64) % 40];
}

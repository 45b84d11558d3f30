// The debug counter chooses among the rewrites, on IR and on machine code alike.
// DEFINE: %{compile} = %clang %config %gpu -O3 -fplugin-arg-wavefold-disable=permute,lane-range,never-dearer %s
// RUN: %{compile} | FileCheck %s --check-prefix=ALL --implicit-check-not=ds_bpermute
// ALL: quad_perm:[1,0,3,2]
// ALL: quad_perm:[2,3,0,1]

// RUN: %{compile} -mllvm -debug-counter=wavefold-rewrite=1 -mllvm -wavefold-debug 2> %t \
// RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not=quad_perm
// ONE: ds_bpermute
// ONE: quad_perm:[2,3,0,1]
// RUN: FileCheck %s --check-prefix=LOG < %t
// LOG: wavefold: skipped: first: shuffle: using quad_perm
// LOG: wavefold: second: shuffle: using quad_perm
// LOG: wavefold: skipped: pack: sdwa:
#include "bare.h"

FUNCTION u32 first(u32 x) { return __builtin_amdgcn_ds_bpermute((lane() ^ 1) << 2, x); }
FUNCTION u32 second(u32 x) { return __builtin_amdgcn_ds_bpermute((lane() ^ 2) << 2, x); }
FUNCTION u32 pack(u32 low, u32 high) { return (low & 0xffff) | high << 16; }

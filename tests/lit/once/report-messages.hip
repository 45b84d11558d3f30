// What wavefold-report passes on from the plugin, and its count of innermost loops.
// RUN: wavefold-report %s --json=%t.json --html=%t.html -- -nogpuinc -nogpulib -I%S/../Inputs \
// RUN:   --offload-arch=gfx900,gfx90a -fplugin-arg-wavefold-shapes=infer -Werror -Werror=unused-variable \
// RUN:   -fcolor-diagnostics -fmessage-length=30 > %t.txt
// RUN: FileCheck %s --implicit-check-not="rewritten: shuffle" --implicit-check-not=unused < %t.txt
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// RUN: FileCheck %s --check-prefix=HTML < %t.html
#include "bare.h"

// A shuffle that stays has one remark, although its address gets shorter.
// CHECK-LABEL: kernel stays
// CHECK: gfx900 {{.*}}.hip:[[@LINE+2]]: refused: shuffle: stays in LDS
KERNEL stays(u32 *values) {
  values[tx()] = __builtin_amdgcn_ds_bpermute((values[tx()] & 63) << 2, tx());
}

// Nor is a step of a reduction called refused, if the shorter code keeps it in LDS.
// CHECK-LABEL: kernel sums
// CHECK-NEXT: target vector scalar LDS
// CHECK-NEXT: gfx900 {{.*}} 6 -> 2
// CHECK-NOT: refused: shuffle
// CHECK: rewritten: reduce: reducing 64 lanes
// CHECK-NOT: refused: shuffle
KERNEL sums(float *values) {
  float sum = values[tx()];
  for (u32 flip = 32; flip; flip /= 2)
    sum += __builtin_bit_cast(
        float, __builtin_amdgcn_ds_bpermute(partner(flip) * 4, __builtin_bit_cast(int, sum)));
  values[tx()] = sum;
}

// Of the four accesses, two lie in the inner loop, and one of those is not in its first block.
// CHECK-LABEL: kernel nested
// CHECK-NEXT: target vector scalar LDS memory
// CHECK-NEXT: gfx900 [[#]] [[#]] 0 4
// CHECK-NEXT: inner loops [[#]] [[#]] 0 2 [[#]]{{$}}
KERNEL nested(volatile u32 *values, u32 rows, u32 columns) {
  values[0] = 0;
#pragma nounroll
  for (u32 row = 0; row < rows; ++row) {
    values[1] = row;
#pragma nounroll
    for (u32 column = 0; column < columns; ++column)
      if (values[tx()])
        values[2] = column;
  }
}

// CHECK-LABEL: kernel narrow
// CHECK-NOT: inner loops
// CHECK: gfx900 {{.*}}.hip:[[@LINE+1]]: refused: shape-guess: no body for blocks of 128,1,1, as it
KERNEL narrow(u32 *out) {
  int unused;
  *out = __builtin_amdgcn_ballot_w64(tx() < *out);
}
void host(u32 *out) { narrow<<<1, 128>>>(out); }

// Each comes once, although both GPUs give it.
// CHECK: {{^}}shapes inferred from launches
// CHECK-NEXT: .hip:[[@LINE-4]]: shapes: inferred the block 128,1,1 for 'narrow' {{.*}}){{$}}
// CHECK-EMPTY:
// CHECK-NEXT: {{^}}warnings
// CHECK-NEXT: .hip:[[@LINE-9]]: {{.*}} [wavefold-narrow-mask]
// CHECK-EMPTY:

// JSON: "format": 1
// JSON: "warnings": [
// JSON: "line": [[@LINE-14]]
// JSON-NEXT: "message": "{{.*}} [wavefold-narrow-mask]"
// JSON: "shape_remarks": [
// JSON: "message": "shapes: inferred the block 128,1,1
// JSON-LABEL: "name": "nested"
// JSON: "inner_loops": {
// JSON-NEXT: "cost"
// JSON-NEXT: "lds": 0
// JSON-NEXT: "memory": 2

// HTML: Warnings</b> (1)
// HTML-NEXT: [wavefold-narrow-mask]
// HTML: shape-guess: no body for blocks of 128,1,1
// HTML: shapes: inferred the block 128,1,1

// DEFINE: %{flags} = -nogpuinc -nogpulib -I%S/../Inputs
// RUN: rm -rf %t && mkdir -p "%/t/a <b> & é" && cp %s "%/t/a <b> & é/k.hip" && cd "%/t/a <b> & é"
// RUN: wavefold-report k.hip --assembly --json=%t.json --html=%t.html --fail-on-regression \
// RUN:   -- %{flags} --offload-arch=gfx900,gfx1030 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: kernel void pairs<Box<int&>>(unsigned int*) in k.hip
// CHECK-NEXT: target vector scalar LDS memory VGPRs SGPRs scratch occupancy bytes cost fallback barriers latency issue
// CHECK-NEXT: gfx900 {{[0-9]+ -> [0-9]+ +[0-9]+}} 2 -> 1 2
// CHECK-NEXT: change -{{[0-9.]+}}% -50.0%
// CHECK-NEXT: gfx1030
// CHECK: gfx900 k.hip:[[#LINE:]]: rewritten: shuffle: using quad_perm
// CHECK: gfx900 k.hip:[[#LINE+1]]: refused: shuffle: stays in LDS
// CHECK: stock Clang, gfx900 | with wavefold
// CHECK: {{^ +}}global_load_dword {{.*}} | global_load_dword
// CHECK: {{^}} - ds_bpermute_b32
// CHECK: {{^ +}}ds_bpermute_b32 {{.*}} | ds_bpermute_b32
// CHECK: {{^ +}}s_endpgm | s_endpgm
// RUN: wavefold-report k.hip --assembly -- %{flags} --offload-arch=gfx900 | grep "| +  v_add_u32_dpp"

// RUN: FileCheck %s --check-prefix=JSON < %t.json
// JSON: "name": "void pairs<Box<int&>>(unsigned int*)"
// JSON: "regressions": []
// JSON: "stock": {
// JSON: "lds": 2
// JSON: "wavefold": {
// JSON: "lds": 1

// Some builds of Clang have an address in their version.
// RUN: sed "s/clang version [^<]*//" %t.html \
// RUN:   | FileCheck %s --check-prefix=HTML --implicit-check-not="<Box" --implicit-check-not=http
// HTML: Instructions for gfx900
// HTML: Instructions for gfx1030
// HTML: void pairs&lt;Box&lt;int&amp;&gt;&gt;(unsigned int*)
// HTML: <details><summary>Assembly
// HTML: <del> v_mbcnt_lo

// A database whose build already uses the plugin, with hipcc as its compiler.
// RUN: echo '[{"directory": "%/t/a <b> & é", "file": "k.hip", "arguments": ["hipcc", "-nogpuinc", \
// RUN:   "-nogpulib", "-I%/S/../Inputs", "--offload-arch=gfx900", "--config=/x/wavefold/clang-1.cfg", \
// RUN:   "-fplugin-arg-wavefold-disable=rank", "-fgpu-rdc", "-MD", "-MF", "k.d", "-o", "k.o", "-c", \
// RUN:   "k.hip"]}]' > %t/compile_commands.json
// RUN: cd %t && wavefold-report -p . | grep "2 -> 1"
// RUN: ls "%/t/a <b> & é" | count 1

// Entries that are no HIP are passed over, a GPU counts once, and a debug build is pointed out.
// RUN: ln -s %S/../Inputs Inputs && cp %s report.hip
// RUN: echo '[{"directory": "%/t", "file": "report.hip", \
// RUN:   "command": "clang++ -xhip -nogpuinc -nogpulib -IInputs -DGROWS -c report.hip \
// RUN:   --offload-arch=gfx900 --offload-arch=gfx90a --offload-arch=gfx900 --no-offload-arch=gfx90a \
// RUN:   -Xarch_device -fgpu-rdc -DA"}, \
// RUN:   {"directory": "%/t", "file": "host.cpp", "command": "g++ -I hip -c host.cpp"}, \
// RUN:   {"directory": "%/t", "file": "omp.cpp", "command": "clang++ -fopenmp --offload-arch=gfx900"}]' \
// RUN:   > %t/compile_commands.json
// RUN: wavefold-report -p %t/compile_commands.json 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEBUG --implicit-check-not=gfx90a
// DEBUG: warning: {{.*}}report.hip is built without optimisation
// DEBUG: {{^}}total
// DEBUG-NEXT: target functions changed regressed vector scalar LDS memory
// DEBUG-NEXT: gfx900 2 1

// Without its trial, a kernel can regress.
// RUN: not wavefold-report %s --fail-on-regression -- %{flags} -DGROWS --offload-arch=gfx900 \
// RUN:   -fplugin-arg-wavefold-disable=never-dearer | FileCheck %s --check-prefix=GROWS
// GROWS: regression: more issue cycles ({{[0-9]+ -> [0-9]+}}
// GROWS: {{^}}total
// GROWS: gfx900 2 2 1
// GROWS: wavefold {{[0-9.]+}}

// RUN: not wavefold-report %s -- %{flags} 2>&1 | grep "no GPU is named"
// RUN: not wavefold-report absent.hip -- --offload-arch=gfx900 2>&1 | grep "absent.hip does not compile"
// RUN: not wavefold-report -p %t/absent 2>&1 | grep "no usable compile_commands.json"
// RUN: not wavefold-report -p %t %S/header.hip 2>&1 | grep "is not in the compile database"
#include "bare.h"

template <class T> struct Box {};

template <class T> __global__ void pairs(u32 *values) {
  u32 mine = values[tx()];
  mine += __builtin_amdgcn_ds_bpermute(partner(1) * 4, mine);
  values[tx()] = __builtin_amdgcn_ds_bpermute(mine, mine);
}
template __global__ void pairs<Box<int &>>(u32 *);

#ifdef GROWS
[[wavefold::block(64)]] __global__ void grows(u32 *values) {
  u32 x = values[tx()];
#pragma unroll
  for (int i = 0; i < 8; ++i)
    x *= __builtin_amdgcn_ds_bpermute(partner(4) * 4, x);
  values[tx()] = x;
}
#endif

// Rewritten code does not compile or link without the machine passes.
// DEFINE: %{ir} = %clang %gpu -I%root -I%root/headers %plugin -O3 -emit-llvm %s
// RUN: %{ir} > %t.ll && llvm-as %t.ll -o %t.bc
// RUN: not %stock-llc %t.ll -o %t.s 2>&1 | FileCheck %s
// RUN: not %stock-llc %t.ll -filetype=obj -o %t.o 2>&1 | FileCheck %s
// RUN: not %clang --target=amdgcn-amd-amdhsa -mcpu=%arch -nogpulib -O3 -c %t.ll -o %t.o 2>&1 | FileCheck %s
// RUN: not ld.lld -shared %t.bc -plugin-opt=mcpu=%arch -o %t.co 2>&1 | FileCheck %s
// RUN: %if llvm22 %{ not %llc -enable-new-pm %t.ll -filetype=obj -o %t.o 2>&1 | FileCheck %s %}
// CHECK: wavefold rewrote this code{{.*}} llc -load=wavefold-llvm-N.so

// RUN: not %llc -global-isel %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=SELECTOR
// SELECTOR: wavefold: shuffle rewrote this code, but this code generator cannot shield it

// With them nothing of the check is left, at any level, and the value is right.
// RUN: %llc -O0 %t.ll -o - | not grep -e wavefold -e ASMSTART
// RUN: %llc -O1 %t.ll -o - | not grep -e wavefold -e ASMSTART
// RUN: %llc %mcpu %t.ll -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.co
// RUN: echo 1 2 10 20 | wavefold-run %t.co k 1 2 --in-file - | xargs | grep -x "8 19"

// One rule alone asks for them too. Code that no rule changed needs none.
// RUN: %{ir} -fplugin-arg-wavefold-disable=shuffle,lane-range > %t.plain.ll && %stock-llc %t.plain.ll -o %t.s
// RUN: sed 's/"wavefold-disable"="[^"]*"//' %t.plain.ll | %opt -passes=wavefold-shuffle \
// RUN:   | not %stock-llc -o %t.s 2>&1 | FileCheck %s
#include "tests/support/MiniHip.h"

KERNEL(k) { out[threadIdx.x] = in[2 + threadIdx.x] - __shfl_xor(in[threadIdx.x], 1); }

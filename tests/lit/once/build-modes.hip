// With the config file, each rule and option takes effect once in the final code object, however
// the program is built.
// DEFINE: %{hip} = %clang --driver-mode=g++ %hip-cfg %config -O2 --offload-arch=gfx900 %s
// DEFINE: %{code} = %S/Inputs/disassemble.sh
// DEFINE: %{kernel} = sed -n "/<everything>/,/^$/p" | FileCheck %s --implicit-check-not=s_trap
// DEFINE: %{on} = %{kernel} --implicit-check-not=ds_bpermute
// DEFINE: %{options} = -fplugin-arg-wavefold-disable=shuffle -fplugin-arg-wavefold-shape-guard=off
// DEFINE: %{off} = %{kernel} --check-prefix=OFF
// RUN: rm -rf %t && mkdir %t && cd %t

// Several GPUs. The remarks come once for each, and a second build gives the same bytes.
// RUN: %{hip} --offload-arch=gfx1030 -c -o several.o -Rpass=wavefold 2> remarks
// RUN: %{code} several.o gfx900 > plain.s && cat plain.s | %{on}
// RUN: %{code} several.o gfx1030 | %{on}
// RUN: grep -c "remark: shape-guard" remarks | grep -x 2
// RUN: mv several.o first.o && %{hip} --offload-arch=gfx1030 -c -o several.o -Rpass=wavefold 2> remarks
// RUN: cmp first.o several.o

// -g changes no instruction, and the DPP add has a source line.
// RUN: %{hip} -g -c -o debug.o && %{code} debug.o gfx900 | diff - plain.s
// RUN: llvm-objdump -d -l debug.o.gfx900 | grep -B3 _dpp | grep -E "build-modes.hip:[0-9]+"

// RUN: %{hip} -save-temps -c -o temps.o && %{code} temps.o gfx900 | %{on}
// RUN: %{hip} -save-temps %{options} -c -o temps.o && %{code} temps.o gfx900 | %{off}

// RUN: %{hip} -fgpu-rdc -lamdhip64 -o rdc && %{code} rdc gfx900 | %{on}
// RUN: %{hip} -fgpu-rdc %{options} -lamdhip64 -o rdc && %{code} rdc gfx900 | %{off}

// A linker without the module must not be given what needs the machine passes.
// RUN: %{hip} -fgpu-rdc -c -o rdc.o
// RUN: %clang --driver-mode=g++ %hip-cfg --offload-arch=gfx900 -fgpu-rdc --hip-link rdc.o -lamdhip64 -o rdc
// RUN: %{code} rdc gfx900 | not grep _dpp

// RUN: %{hip} --offload-new-driver %{options} -lamdhip64 -o new && %{code} new gfx900 | %{off}
// RUN: %{hip} --offload-new-driver -lamdhip64 -o new && %{code} new gfx900 | %{on}
// Clang 21 cannot link like this, with or without the plugin.
// RUN: %if !llvm21 %{ %{hip} --offload-new-driver -save-temps -lamdhip64 -o new && %{code} new gfx900 | %{on} %}

// The linker's optimiser does not take the end of the wave from behind the trap.
// RUN: %{code} new gfx900 | grep -A1 s_trap | grep s_endpgm

// Unoptimised IR through opt and llc.
// RUN: %{hip} --cuda-device-only -Xclang -disable-llvm-passes -S -emit-llvm -o - \
// RUN:   | %opt -O2 | %llc %mcpu -filetype=obj -o ir.o && llvm-objdump -d ir.o | %{on}

// CHECK-LABEL: <everything>:
// CHECK-DAG: v_readfirstlane_b32
// CHECK-DAG: v_add{{(_nc)?}}_u32_dpp
// CHECK-DAG: v_mbcnt_lo
// CHECK-DAG: v_perm_b32
// CHECK-DAG: v_mov_b32_dpp
// CHECK-DAG: s_trap 2

// OFF-LABEL: <everything>:
// OFF-DAG: ds_bpermute
// OFF-DAG: v_perm_b32
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

extern "C" WAVEFOLD_BLOCK(128, 2) __global__ void everything(unsigned *out, const unsigned *in) {
  unsigned t = wavefold::flat_thread_id(), a = in[t], b = in[wavefold::wave_id()];
  a += __shfl_xor(a, 1);
  // The machine pass keeps this move out of the subtraction.
  a -= __shfl_xor(a, 2);
  out[t] = __popcll(__ballot(a > b) & __lanemask_lt());
  out[256 + t] = __byte_perm(a, in[256 + t], 0x6251);
}

int main() { everything<<<1, dim3(128, 2)>>>(nullptr, nullptr); }

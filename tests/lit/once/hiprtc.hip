// One option gives hipRTC the rules, the shapes, the wave id and the options.
// REQUIRES: rocm
// RUN: clang++ -x c++ %S/Inputs/compile-at-run-time.cpp -lhiprtc -o %t
// DEFINE: %{rtc} = %t %s %t.co --offload-arch=gfx1100
// DEFINE: %{cfg} = --config=%build/share/wavefold/hiprtc-%llvm.cfg
// DEFINE: %{code} = llvm-objdump -d %t.co --disassemble-symbols
// RUN: seq 0 63 > %t.in

// RUN: %{rtc} %{cfg} | grep -x HIPRTC_SUCCESS
// RUN: %{code}=sum | not grep ds_bpermute
// RUN: wavefold-run %t.co sum 1 64 --in-file %t.in | uniq | xargs | grep -x "496 1521"
// RUN: not wavefold-run %t.co sum 1 32 --in-file %t.in 2>&1 | grep trapped
// RUN: %{code}=exempt | grep ds_bpermute

// RUN: mv %t.co %t.first && env HIPRTC_COMPILE_OPTIONS_APPEND=%{cfg} %{rtc}
// RUN: %{code}=sum | not grep ds_bpermute

// RUN: %{rtc} %{cfg} -fplugin-arg-wavefold-disable=shuffle,reduce -fplugin-arg-wavefold-shape-guard=off
// RUN: %{code}=sum | FileCheck %s --check-prefix=OFF --implicit-check-not=s_trap
// OFF: ds_bpermute
// RUN: %{code}=by_rows | not grep v_readfirstlane
// RUN: %{rtc} %{cfg} -fplugin-arg-wavefold-shapes=infer && %{code}=by_rows | grep v_readfirstlane

// A mistake fails the compile, and the program goes on.
// RUN: %{rtc} %{cfg} -fplugin-arg-wavefold-disable=shufle | FileCheck %s --check-prefixes=OPTION,FAILS
// OPTION: wavefold: there is no rule 'shufle' to disable
// RUN: %{rtc} %{cfg} -DTHREADS=2000 | FileCheck %s --check-prefixes=SHAPE,FAILS
// SHAPE: wavefold: 'sum' must declare a block of 1 to 1024 threads
// RUN: %{rtc} %config | FileCheck %s --check-prefixes=CONFIG,FAILS
// CONFIG: For hipRTC, use hiprtc-N.cfg
// FAILS: HIPRTC_ERROR_COMPILATION
// RUN: %{rtc} %plugin 2>&1 | grep "cannot load a Clang plugin. For hipRTC, use"
#include <wavefold/wave.hpp>

#ifndef THREADS
#define THREADS 64
#endif

__device__ unsigned wave_sum(unsigned x) {
  for (int bit = 16; bit; bit /= 2)
    x += __shfl_xor(x, bit);
  return x;
}

extern "C" WAVEFOLD_BLOCK(THREADS) __global__ void sum(unsigned *out, const unsigned *in) {
  out[threadIdx.x] = wave_sum(in[threadIdx.x]) + __builtin_amdgcn_wave_id();
}

extern "C" WAVEFOLD_OFF __global__ void exempt(unsigned *out, const unsigned *in) {
  out[threadIdx.x] = wave_sum(in[threadIdx.x]);
}

extern "C" __global__ void by_rows(unsigned *__restrict out, const unsigned *__restrict in) {
  const unsigned *row = in + threadIdx.x / 32 * in[0];
  unsigned hash = 0;
  for (unsigned index = 0; index < row[1]; ++index)
    hash = hash * 31 + row[index] % 7;
  out[threadIdx.x] = hash;
}

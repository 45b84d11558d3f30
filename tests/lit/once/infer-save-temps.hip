// Preprocessed text still gives shapes, except from a library's constants.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang %gpu-hip %config -O2 -save-temps -fplugin-arg-wavefold-shapes=infer -Rpass=wavefold -w %s \
// RUN:   2>&1 > code.s | FileCheck %s
// CHECK-DAG: inferred the block 128,1,1 for 'literal'
// CHECK-DAG: inferred the block ?,1,1 for 'by_wave'
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

__global__ void literal(unsigned *out) { *out = blockDim.x; }
__global__ void by_wave(unsigned *out) { *out = blockDim.x; }

// Annotations of every kind share the file's bitcode.
WAVEFOLD_BLOCK(64) __global__ void sized(unsigned *out) { *out = blockDim.x; }
template <class T> WAVEFOLD_BLOCK_1D __global__ void flat(T *out) { *out = blockDim.x; }
template __global__ void flat(int *);

void launch(unsigned *out) {
  constexpr int threads = 128;
  literal<<<1, threads>>>(out);
  by_wave<<<1, 2 * wavefold::wave_size()>>>(out);
}

// Host code is stock Clang's, byte for byte, and a whole program links.
// DEFINE: %{hip} = %clang --driver-mode=g++ %hip-cfg -I%root/headers --offload-arch=gfx900 \
// DEFINE:   -fuse-cuid=none -D__AMDGCN_WAVEFRONT_SIZE=64 -w %s
// RUN: %{hip} -O0 -c --cuda-host-only -o %t.stock
// RUN: %{hip} -O0 -c --cuda-host-only %plugin -o %t.ours && cmp %t.stock %t.ours
// RUN: %{hip} -O3 -c --cuda-host-only -o %t.stock
// RUN: %{hip} -O3 -c --cuda-host-only %config -o %t.ours && cmp %t.stock %t.ours
// RUN: %{hip} -O2 %config -lamdhip64 -o %t.exe
// RUN: llvm-readelf --needed-libs %t.exe | grep libamdhip64
#include <hip/hip_runtime.h>
#include <wavefold/wave.hpp>

WAVEFOLD_BLOCK(128) __global__ void number(unsigned *out) {
  out[wavefold::flat_thread_id()] = wavefold::wave_id() * 100 + wavefold::lane_id();
}

__attribute__((annotate("someone else's"))) int main() {
  unsigned *out;
  if (hipMalloc(&out, 512) != hipSuccess)
    return 1;
  hipLaunchKernelGGL(number, 1, 128, 0, 0, out);
  return hipDeviceSynchronize();
}

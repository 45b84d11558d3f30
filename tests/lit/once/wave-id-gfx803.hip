// The wave id is the one rule that runs on GPUs outside GFX9 to GFX12.
// RUN: %clang -x hip --offload-arch=gfx803 --cuda-device-only -nogpuinc -nogpulib %plugin -O3 -S %s -o - | FileCheck %s
// RUN: %clang -x hip --offload-arch=gfx700 --cuda-device-only -nogpuinc -nogpulib %plugin -O0 -S %s -o - | FileCheck %s
// CHECK: v_readfirstlane_b32
// CHECK: s_lshr_b32
extern "C" __attribute__((global)) void k(unsigned *out) { out[0] = __builtin_amdgcn_wave_id(); }

// A program that compiles its kernel as it runs, and synchronises its grid with ROCm 7's library.
// REQUIRES: rocm
// RUN: clang++ -D__HIP_PLATFORM_AMD__ -x c++ %s -lamdhip64 -lhiprtc -o %t
// DEFINE: %{run} = %t --config=%build/share/wavefold/hiprtc-%llvm.cfg
// RUN: %exits 0 wavefold-verify --offload-arch=gfx942 %{run} | grep "no fault in 1 launch"
// RUN: %exits 0 wavefold-verify --offload-arch=gfx1201 %{run} | grep "no fault in 1 launch"
#include "Inputs/require.h"

#include <hip/hiprtc.h>
#include <string>

const char *source = R"(
extern "C" __device__ void __ockl_grid_sync();
extern "C" __global__ void sum(int *out) {
  int x = blockIdx.x * 32 + threadIdx.x;
  for (int d = 16; d; d /= 2) x += __shfl_xor(x, d, 32);
  atomicAdd(out, threadIdx.x == 0 ? x : 0);
  __ockl_grid_sync();
  out[1 + blockIdx.x] = atomicAdd(out, 0);
})";

int main(int count, const char **options) {
  hiprtcProgram program;
  size_t size = 0;
  REQUIRE(!hiprtcCreateProgram(&program, source, "sum.hip", 0, nullptr, nullptr));
  REQUIRE(!hiprtcCompileProgram(program, count - 1, options + 1) &&
          !hiprtcGetCodeSize(program, &size));
  std::string code(size, 0);
  REQUIRE(!hiprtcGetCode(program, code.data()));
  hipModule_t module;
  hipFunction_t sum;
  int *out = managed<int>(3);
  void *arguments[] = {&out};
  OK(hipModuleLoadData(&module, code.data()) || hipModuleGetFunction(&sum, module, "sum"));
  OK(hipModuleLaunchCooperativeKernel(sum, 2, 1, 1, 32, 1, 1, 0, nullptr, arguments));
  REQUIRE(out[1] == 2016 && out[2] == 2016);
}

// What libraries ask of the runtime: graphs, modules and cooperative launches.
// RUN: %build-hip --offload-arch=gfx90a --offload-arch=gfx1030 %s -o %t
// RUN: %clang %hip-cfg -O2 -w -isystem %root/headers -include wavefold/wave_size_macros.h %s \
// RUN:   --cuda-device-only --offload-arch=gfx90a --offload-arch=gfx1030 -o %t.bundle
// RUN: %clang %hip-cfg -O2 -w -isystem %root/headers -include wavefold/wave_size_macros.h %s \
// RUN:   --cuda-device-only --offload-arch=gfx90a --no-gpu-bundle-output -o %t.object
// RUN: %exits 0 wavefold-verify --offload-arch=gfx90a --against=%t %t %t.object | FileCheck %s
// RUN: %exits 0 wavefold-verify --offload-arch=gfx1030 --against=%t %t %t.bundle | FileCheck %s
// CHECK: scale: {{.*}} 3 not compared
// CHECK: no fault in {{.*}}, and no difference in the {{.*}} that are not of a loaded module
// RUN: %exits 1 wavefold-verify --offload-arch=gfx1030 %t %t.object | grep "no code for gfx1030, only for gfx90a"
// RUN: %exits 2 wavefold-verify --offload-arch=gfx90a --against=%t %t %t.object alone | grep "nothing was compared"
#include "Inputs/require.h"

#include <hip/hip_ext.h>

extern "C" {
__device__ int extra = 1;
__global__ void scale(int *values, int factor) {
  int &own = values[blockIdx.x * blockDim.x + threadIdx.x];
  own = own * factor + extra;
}
__device__ void __ockl_grid_sync();
}

__global__ void step(int *value, int digit) { *value = *value * 10 + digit; }

void graphs() {
  int *value = managed<int>(2);
  hipStream_t first, second;
  hipEvent_t forked, joined;
  OK(hipStreamCreate(&first) || hipStreamCreate(&second));
  OK(hipEventCreate(&forked) || hipEventCreate(&joined));
  auto capture = [&](int digit) {
    hipGraph_t graph;
    OK(hipStreamBeginCapture(first, hipStreamCaptureModeRelaxed));
    step<<<1, 1, 0, first>>>(value, digit);
    OK(hipEventRecord(forked, first) || hipStreamWaitEvent(second, forked, 0));
    step<<<1, 1, 0, second>>>(value, 2);
    OK(hipEventRecord(joined, second) || hipStreamWaitEvent(first, joined, 0));
    OK(hipMemcpyAsync(value + 1, value, 4, hipMemcpyDefault, first));
    OK(hipStreamEndCapture(first, &graph));
    return graph;
  };
  hipGraph_t graph = capture(1);
  hipGraphExec_t ready;
  OK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0) || hipGraphDestroy(graph));
  REQUIRE(*value == 0);
  OK(hipGraphLaunch(ready, first) || hipGraphLaunch(ready, second));
  hipGraphNode_t node;
  hipGraphExecUpdateResult outcome;
  OK(hipGraphExecUpdate(ready, capture(3), &node, &outcome) || hipGraphLaunch(ready, nullptr));
  REQUIRE(value[0] == 121232 && value[1] == 121232);

  int digit = 7;
  void *arguments[] = {&value, &digit};
  hipKernelNodeParams kernel = {1, nullptr, reinterpret_cast<void *>(step), 1, arguments, 0};
  OK(hipGraphCreate(&graph, 0) || hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  REQUIRE(hipGraphExecUpdate(ready, graph, &node, &outcome) == hipErrorGraphExecUpdateFailure);
  OK(hipGraphExecDestroy(ready));
  REQUIRE(hipGraphLaunch(ready, first) == hipErrorInvalidValue);
  digit = 0;
  OK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0) || hipGraphLaunch(ready, first));
  REQUIRE(*value == 1212327);

  OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
  REQUIRE(hipStreamSynchronize(first) == hipErrorStreamCaptureUnsupported);
  REQUIRE(hipStreamEndCapture(first, &graph) == hipErrorStreamCaptureInvalidated && !graph);
}

void modules(const char *path) {
  hipModule_t module;
  hipFunction_t function;
  REQUIRE(hipModuleLoad(&module, "no such file") == hipErrorFileNotFound);
  REQUIRE(hipModuleLoadData(&module, "neither a bundle nor a code object") == hipErrorInvalidImage);
  OK(hipModuleLoad(&module, path));
  REQUIRE(hipModuleGetFunction(&function, module, "missing") == hipErrorNotFound);
  OK(hipModuleGetFunction(&function, module, "scale"));
  hipDeviceptr_t variable;
  size_t size;
  OK(hipModuleGetGlobal(&variable, &size, module, "extra") || hipMemsetD32(variable, 2, 1));

  struct {
    int *values;
    int factor;
  } given = {managed<int>(8), 10};
  size = sizeof given;
  void *arguments[] = {&given.values, &given.factor};
  void *packed[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &given, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                    HIP_LAUNCH_PARAM_END};
  OK(hipModuleLaunchKernel(function, 2, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  OK(hipModuleLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, packed));
  OK(hipExtModuleLaunchKernel(function, 2, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr));
  REQUIRE(given.values[1] == 222 && given.values[3] == 22 && given.values[7] == 2);
  OK(hipModuleUnload(module));
  REQUIRE(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
}

// Each block takes the value of the next one, which a run in order would not have yet.
__global__ void rotate(volatile int *values) {
  int held = blockIdx.x;
  for (int round = 0; round < 3; ++round) {
    values[blockIdx.x] = held;
    __ockl_grid_sync();
    held = values[(blockIdx.x + 1) % gridDim.x];
    __ockl_grid_sync();
  }
  values[blockIdx.x] = held;
}

void together() {
  int *values = managed<int>(5), is_supported = 0;
  void *arguments[] = {&values}, *kernel = reinterpret_cast<void *>(rotate);
  OK(hipDeviceGetAttribute(&is_supported, hipDeviceAttributeCooperativeLaunch, 0));
  OK(hipLaunchCooperativeKernel(kernel, 5, 130, arguments, 0, nullptr));
  REQUIRE(is_supported && values[0] == 3 && values[4] == 2);
  REQUIRE(hipLaunchCooperativeKernel(kernel, 100'000, 64, arguments, 0, nullptr) ==
          hipErrorCooperativeLaunchTooLarge);
}

int main(int count, char **arguments) {
  modules(arguments[1]);
  if (count == 2)
    graphs(), together();
}

// The calls of HIP's runtime, through the installed headers. The two builds lay their code and
// variables out differently.
// RUN: %build-hip --offload-arch=gfx90a:xnack- --offload-arch=gfx1030 --offload-compress %s -o %t -pthread
// RUN: %build-hip --offload-arch=gfx90a -O0 %s -o %t.other -pthread
// RUN: %exits 0 wavefold-verify --offload-arch=gfx90a:xnack- --against=%t.other %t gfx90a:xnack- 64 | FileCheck %s
// RUN: %exits 0 wavefold-verify --offload-arch=gfx1030 %t gfx1030 32 | FileCheck %s
#include "Inputs/require.h"

#include <dlfcn.h>
#include <thread>
#include <vector>

struct step {
  char tag;
  double by;
};
__global__ void add(int *values, step amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount.by;
}

__global__ void reverse(int *values) {
  extern __shared__ int held[];
  held[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}

void properties(const char *gpu, int wave_size) {
  hipDeviceProp_t known;
  OK(hipGetDeviceProperties(&known, 0));
  REQUIRE(!std::strcmp(known.gcnArchName, gpu) && known.warpSize == wave_size);
  REQUIRE(known.major == (wave_size == 64 ? 9 : 10) && known.sharedMemPerBlock == 65536);
  REQUIRE(known.maxThreadsDim[2] == 1024 && known.arch.hasWarpShuffle && known.managedMemory);
  int value;
  OK(hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, 0));
  REQUIRE(value == wave_size);
  OK(hipDeviceGetAttribute(&value, hipDeviceAttributeMultiprocessorCount, 0));
  REQUIRE(value == known.multiProcessorCount && value > 0);
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&value, reverse, 64, 20000));
  REQUIRE(value == 3);
  REQUIRE(hipSetDevice(1) == hipErrorInvalidDevice &&
          hipPeekAtLastError() == hipErrorInvalidDevice);
  REQUIRE(!std::strcmp(hipGetErrorName(hipGetLastError()), "hipErrorInvalidDevice"));
  OK(hipGetLastError());
}

void memory() {
  int *device, *pinned, *managed, host[4] = {1, 2, 3, 4};
  OK(hipMalloc(&device, sizeof host));
  OK(hipHostMalloc(&pinned, sizeof host));
  OK(hipMallocManaged(&managed, sizeof host));
  OK(hipHostRegister(host, sizeof host, 0));
  for (int *values : {device, pinned, managed, host}) {
    OK(hipMemcpy(values, host, sizeof host, hipMemcpyDefault));
    add<<<2, 2>>>(values, {'a', 10});
    reverse<<<1, 4, sizeof host>>>(values);
    OK(hipMemcpy(host, values, sizeof host, hipMemcpyDefault));
  }
  REQUIRE(host[0] == 41 && host[3] == 44 && managed[0] == 34);
  OK(hipHostUnregister(host));

  hipPointerAttribute_t found;
  OK(hipPointerGetAttributes(&found, device + 1));
  REQUIRE(*reinterpret_cast<hipMemoryType *>(&found) == hipMemoryTypeDevice && !found.isManaged);
  OK(hipMemsetD32(device, 7, 4));
  REQUIRE(hipMemset(device, 0, 17) == hipErrorInvalidValue);
  REQUIRE(hipMemcpy(host, device + 1, 16, hipMemcpyDeviceToHost) == hipErrorInvalidValue);
  OK(hipMemcpy(host, device + 3, 4, hipMemcpyDeviceToHost));
  REQUIRE(host[0] == 7);
  OK(hipFree(device));
  REQUIRE(hipFree(device) == hipErrorInvalidValue);
  REQUIRE(hipMalloc(&device, size_t(1) << 60) == hipErrorOutOfMemory);

  char *rows, text[] = "abcdef";
  size_t pitch;
  OK(hipMallocPitch(reinterpret_cast<void **>(&rows), &pitch, 3, 2));
  OK(hipMemcpy2D(rows, pitch, text, 3, 3, 2, hipMemcpyHostToDevice));
  OK(hipMemset2D(rows + 1, pitch, '-', 1, 2));
  OK(hipMemcpy2D(text, 3, rows, pitch, 3, 2, hipMemcpyDeviceToHost));
  REQUIRE(pitch > 3 && !std::strcmp(text, "a-cd-f"));

  // CHECK: warning: a launch of 'add(int*, step)' fails: a block of 2048,1,1 exceeds
  add<<<1, 2048>>>(managed, {});
  REQUIRE(hipGetLastError() == hipErrorInvalidConfiguration);
}

__global__ __launch_bounds__(64) void bounded() {}

// The numbers are those of HIP 7's runtime.
void refusals() {
  int *values = managed<int>(4), host[4];
  // HIP 5 lacks it.
  auto *last_status = reinterpret_cast<hipError_t (*)()>(dlsym(RTLD_DEFAULT, "hipExtGetLastError"));
  bounded<<<1, 128>>>();
  REQUIRE(hipGetLastError() == hipErrorLaunchFailure);
  reverse<<<1, 4, 65537>>>(values);
  REQUIRE(last_status() == hipErrorInvalidValue);
  bounded<<<0, 1>>>();
  OK(hipDeviceSynchronize());
  OK(last_status());
  REQUIRE(hipGetLastError() == hipErrorInvalidConfiguration);
  REQUIRE(!std::strcmp(hipGetErrorName(hipErrorLaunchFailure), "hipErrorLaunchFailure"));
  REQUIRE(!std::strcmp(hipGetErrorString(hipErrorNotReady), "not ready"));

  auto allow = [](int bytes) {
    return hipFuncSetAttribute(reinterpret_cast<const void *>(reverse),
                               hipFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  OK(allow(65536));
  REQUIRE(allow(65537) == hipErrorInvalidValue && allow(-1) == hipErrorInvalidValue);

  REQUIRE(hipMemcpy(host, values, 4, hipMemcpyHostToDevice) == hipErrorInvalidValue);
  REQUIRE(hipMemcpy(values, host, 4, hipMemcpyDeviceToHost) == hipErrorInvalidValue);
  REQUIRE(hipMemcpy(host, host + 1, 4, hipMemcpyDeviceToDevice) == hipErrorInvalidValue);
  REQUIRE(hipMemcpy(host, values, 4, hipMemcpyKind(5)) == hipErrorInvalidMemcpyDirection);
  OK(hipMemcpyPeer(values, 0, values + 1, 0, 4));
  REQUIRE(hipDeviceEnablePeerAccess(1, 0) == hipErrorInvalidDevice);

  char bus[16];
  int ordinal = -1;
  OK(hipDeviceGetPCIBusId(bus, sizeof bus, 0));
  OK(hipDeviceGetByPCIBusId(&ordinal, bus));
  REQUIRE(ordinal == 0);
}

__constant__ int factors[2] = {2, 3};
__device__ int product = 1;
__managed__ int visits = 5;
__global__ void multiply(int *alias) {
  product *= factors[1];
  *alias += factors[0];
  ++visits;
}

struct shape {
  __device__ virtual int corners() const { return 0; }
};
struct square : shape {
  __device__ int corners() const override { return 4; }
};
struct pointers {
  alignas(square) char object[sizeof(square)];
  int *variable;
  const char *text;
  int result;
};
__global__ void point(pointers *kept) {
  square made;
  memcpy(kept->object, &made, sizeof made);
  kept->variable = &product;
  kept->text = "text";
}
__global__ void follow(pointers *kept) {
  kept->result =
      reinterpret_cast<shape *>(kept->object)->corners() + *kept->variable + kept->text[1];
}

void variables() {
  int value = 10, *address;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(factors), &value, 4, 4));
  REQUIRE(hipMemcpyToSymbol(HIP_SYMBOL(factors), &value, 4, 5) == hipErrorInvalidValue);
  OK(hipGetSymbolAddress(reinterpret_cast<void **>(&address), HIP_SYMBOL(product)));
  ++visits;
  for (int round = 0; round < 2; ++round)
    multiply<<<1, 1>>>(address);
  OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(product), 4));
  REQUIRE(value == 122 && visits == 8);

  pointers *kept;
  OK(hipMallocManaged(&kept, sizeof *kept));
  point<<<1, 1>>>(kept);
  follow<<<1, 1>>>(kept);
  OK(hipDeviceSynchronize());
  REQUIRE(kept->result == 4 + 122 + 'e');
}

void streams() {
  int *value;
  OK(hipMallocManaged(&value, 4));
  hipStream_t first, second;
  hipEvent_t start, added;
  OK(hipStreamCreate(&first));
  OK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&added));
  float time = -1;
  REQUIRE(hipEventElapsedTime(&time, start, added) == hipErrorInvalidHandle);
  OK(hipEventRecord(start, first));
  OK(hipMemsetAsync(value, 0, 4, first));
  add<<<1, 1, 0, first>>>(value, {'a', 3});
  OK(hipEventRecord(added, first));
  OK(hipStreamWaitEvent(second, added, 0));
  OK(hipStreamAddCallback(
      second, [](hipStream_t, hipError_t, void *data) { *static_cast<int *>(data) *= 2; }, value,
      0));
  OK(hipStreamSynchronize(second));
  OK(hipEventElapsedTime(&time, start, added));
  REQUIRE(*value == 6 && time > 0);
  OK(hipStreamDestroy(first));
  REQUIRE(hipStreamQuery(first) == hipErrorInvalidHandle);

  std::vector<std::thread> threads;
  for (int index = 0; index < 4; ++index)
    threads.emplace_back([=] {
      for (int round = 0; round < 25; ++round)
        add<<<1, 1>>>(value, {'a', 1});
    });
  for (std::thread &each : threads)
    each.join();
  REQUIRE(*value == 106);
}

// CHECK:      thread 0 |  1.50|-7|ff|x|a string that takes more than one packet of the buffer to send|   3|100%
// CHECK-NEXT: thread 64 |
// CHECK-NOT:  thread
__global__ void speak(const char *text) {
  if (threadIdx.x % 64 == 0)
    printf("thread %u |%6.2f|%lld|%x|%c|%s|%*d|100%%\n", unsigned(threadIdx.x), 1.5f, -7ll, 255,
           'x', text ? text : "a string that takes more than one packet of the buffer to send", 4,
           3);
}

// CHECK: no fault
int main(int, char **arguments) {
  properties(arguments[1], std::atoi(arguments[2]));
  memory();
  refusals();
  variables();
  streams();
  speak<<<1, 128>>>(nullptr);
  OK(hipDeviceSynchronize());
}

// Runs a kernel on the GPU, checks its result on the host, and prints its time.
//
// Each header in problems/ holds an example's input, launch and check in plain C++, so that the
// tests can run the same kernels without a GPU.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

// wavefold-verify is far slower than a GPU, so its tests ask for less work.
#ifndef EXAMPLE_SCALE
#define EXAMPLE_SCALE 2048
#endif

#define HIP_CHECK(call)                                                                            \
  do {                                                                                             \
    if (hipError_t status = (call); status != hipSuccess) {                                        \
      std::fprintf(stderr, "error: %s: %s\n", #call, hipGetErrorString(status));                   \
      std::exit(EXIT_FAILURE);                                                                     \
    }                                                                                              \
  } while (false)

/// A vector's copy on the GPU. It is copied back at the end of its life, unless T is const.
template <class T> class device_copy {
public:
  device_copy(T *host, size_t count) : host(host), bytes(count * sizeof(T)) {
    HIP_CHECK(hipMalloc(&device, bytes));
    HIP_CHECK(hipMemcpy(device, host, bytes, hipMemcpyHostToDevice));
  }
  device_copy(const device_copy &) = delete;
  ~device_copy() {
    if constexpr (!std::is_const_v<T>)
      HIP_CHECK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost));
    HIP_CHECK(hipFree(device));
  }
  template <class Element> operator Element *() const { return static_cast<Element *>(device); }

private:
  T *host;
  size_t bytes;
  void *device = nullptr;
};

inline unsigned to_device(unsigned value) { return value; }
template <class Vector> auto to_device(Vector &host) -> decltype(device_copy(host.data(), 0)) {
  return {host.data(), host.size()};
}

/// The kernel's own time in milliseconds, without the copies.
template <class... Parameters, class... Arguments>
float timed_launch(void (*kernel)(Parameters...), unsigned grid, unsigned block,
                   const Arguments &...arguments) {
  hipEvent_t start, stop;
  HIP_CHECK(hipEventCreate(&start));
  HIP_CHECK(hipEventCreate(&stop));
  HIP_CHECK(hipEventRecord(start));
  kernel<<<grid, block>>>(static_cast<Parameters>(arguments)...);
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipEventRecord(stop));
  HIP_CHECK(hipEventSynchronize(stop));
  float milliseconds = 0;
  HIP_CHECK(hipEventElapsedTime(&milliseconds, start, stop));
  HIP_CHECK(hipEventDestroy(start));
  HIP_CHECK(hipEventDestroy(stop));
  return milliseconds;
}

/// Ends the program if there is no GPU, with the status that test runners read as "skipped".
inline hipDeviceProp_t first_gpu() {
  if (int count = 0; hipGetDeviceCount(&count) != hipSuccess || count == 0) {
    std::fputs("No AMD GPU was found, so nothing was run.\n", stderr);
    std::exit(77);
  }
  hipDeviceProp_t gpu;
  HIP_CHECK(hipGetDeviceProperties(&gpu, 0));
  return gpu;
}

/// Returns the program's exit status.
template <class Problem, class Kernel> int run_example(Kernel kernel) {
  constexpr unsigned scale = EXAMPLE_SCALE, launches = 21;
  const unsigned warp_size = first_gpu().warpSize;
  Problem problem(scale);
  std::vector<float> times;
  auto launch = [&](unsigned grid, unsigned block, auto &...arguments) {
    times.push_back(timed_launch(kernel, grid, block, to_device(arguments)...));
  };
  while (times.size() < launches)
    problem.solve(launch, warp_size);
  if (!problem.is_solved()) {
    std::fprintf(stderr, "error: %s gave a wrong result\n", Problem::name);
    return EXIT_FAILURE;
  }
  std::nth_element(times.begin(), times.begin() + launches / 2, times.end());
  std::printf("%s %.1f us (median of %u launches), and the result is right\n", Problem::name,
              1000 * times[launches / 2], launches);
  return EXIT_SUCCESS;
}

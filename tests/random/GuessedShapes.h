// Included ahead of the random kernels, this trades each one's attribute for a launch in the file.
// Under shapes=infer that is the kernel's guess, and it is often not the launch that the test makes.
#pragma once

#include "tests/lit/Inputs/launch.h"
#include "tests/support/MiniHip.h"

constexpr dim3 Decoys[] = {64, 128, 256, {64, 2}, {64, 4}, {32, 2, 2}, 32};
constexpr dim3 rightOrDecoy(int number, dim3 right) {
  return number % 3 ? Decoys[number % 7] : right;
}
dim3 unreadable();

#define BLOCK_FOR_WAVEFOLD_BLOCK(...) rightOrDecoy(__COUNTER__, dim3(__VA_ARGS__))
#define BLOCK_FOR___launch_bounds__(Threads) dim3(Threads)
#define BLOCK_FOR_ unreadable()

#undef KERNEL
#define KERNEL(Name, ...)                                                                          \
  extern "C" __global__ void Name(u32 *__restrict out, const u32 *__restrict in);                  \
  void launch_##Name() { Name<<<1, BLOCK_FOR_##__VA_ARGS__>>>(nullptr, nullptr); }                 \
  extern "C" __global__ void Name(u32 *__restrict out, const u32 *__restrict in)

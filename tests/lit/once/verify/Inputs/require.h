#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstring>

#define REQUIRE(...)                                                                               \
  if (!(__VA_ARGS__))                                                                              \
  std::printf("line %d: not %s\n", __LINE__, #__VA_ARGS__), std::exit(1)
#define OK(...) REQUIRE((__VA_ARGS__) == hipSuccess)

/// Zeroed.
template <class T> T *managed(size_t count) {
  T *values;
  OK(hipMallocManaged(&values, count * sizeof(T)));
  OK(hipMemset(values, 0, count * sizeof(T)));
  return values;
}

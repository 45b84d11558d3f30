// The calls that launch kernels, and what HIP's runtime refuses in them.
#pragma once

#include "executor/launch/Launch.h"
#include "executor/runtime/api/Streams.h"

namespace wavefold::runtime {

struct LaunchCall {
  /// A key of Device::Kernels.
  const void *Handle;
  executor::Dim3 Grid, Block;
  size_t DynamicLds;
  /// One of them gives the arguments.
  void **Arguments, **Extra = nullptr;
  bool IsCooperative = false;
  /// Whether Grid counts threads, and not blocks.
  bool CountsThreads = false;
};

/// Copies the arguments, so that \p Launch can run later.
Status planLaunch(const LaunchCall &Call, Work &Launch);

/// How many blocks fit on a multiprocessor, by threads and LDS alone.
unsigned residentBlocks(Device &Gpu, const executor::Kernel &Code, unsigned Threads,
                        size_t DynamicLds);

} // namespace wavefold::runtime

// Copies and fills, of memory and of the device's variables.
#pragma once

#include "executor/runtime/api/Api.h"

namespace wavefold::runtime {

/// hipMemcpyKind
enum Direction : unsigned {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
  AnyWay,
  WithoutCUs = 1024
};

Status copyNow(void *To, const void *From, size_t Size, Direction Way);

} // namespace wavefold::runtime

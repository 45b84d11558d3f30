// Runs one launch of the program, looks for faults in it, and compares it with the other build's.
#pragma once

#include "executor/launch/Launch.h"
#include "executor/runtime/Device.h"

namespace wavefold::runtime {

/// Stops the process if the program has no code for the kernel.
const executor::Kernel &codeOf(Device &Gpu, const DeviceSymbol &Kernel);

/// For a launch that a GPU would accept. A fault stops the process.
void runLaunch(Device &Gpu, const DeviceSymbol &Kernel, const executor::Launch &Shape,
               const void *const *Arguments);

} // namespace wavefold::runtime

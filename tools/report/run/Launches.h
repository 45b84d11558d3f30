// The launches that are tried on a kernel.
#pragma once

#include "executor/launch/Launch.h"
#include "tools/report/run/Inputs.h"

namespace wavefold::run {

struct PlannedLaunch {
  executor::Dim3 Grid, Block;
  Recipe Data;

  std::string str() const;
};

/// The first ones are chosen to suit most kernels, and those after them at random.
constexpr unsigned ChosenLaunches = 14;

/// The block is one that the kernel allows.
PlannedLaunch planLaunch(unsigned Number, uint64_t Seed, const Signature &Declared,
                         const executor::Kernel &Code, unsigned WaveSize);

} // namespace wavefold::run

// Executes one instruction, with the checks that hardware leaves to the compiler, and counts it.
#pragma once

#include "executor/Counts.h"
#include "executor/Wave.h"

namespace wavefold::executor {

void step(Wave &W, const Instruction &I, Counts &Total);

} // namespace wavefold::executor

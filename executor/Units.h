// Each unit gives the behaviour of the instructions that it knows, and nothing for the others.
#pragma once

#include "executor/Wave.h"

namespace wavefold::executor {

Behaviour bindArithmetic(const Instruction &I, const Processor &Gpu);
Behaviour bindControl(const Instruction &I);
Behaviour bindCrossLane(const Instruction &I);
Behaviour bindMemory(const Instruction &I);

} // namespace wavefold::executor

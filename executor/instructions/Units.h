// Each unit gives the behaviour of the instructions that it knows, and nothing for the others.
// It also sets the Results of those that it knows.
#pragma once

#include "executor/state/Wave.h"

namespace wavefold::executor {

Behaviour bindArithmetic(Instruction &I, const Processor &Gpu);
Behaviour bindControl(Instruction &I);
Behaviour bindCrossLane(Instruction &I);
Behaviour bindIndexing(Instruction &I);
Behaviour bindMatrix(Instruction &I, const Processor &Gpu);
Behaviour bindMemory(Instruction &I);

/// Executes a vector instruction between s_set_gpr_idx_on and s_set_gpr_idx_off.
void executeInIndexMode(Wave &W, const Instruction &I);

} // namespace wavefold::executor

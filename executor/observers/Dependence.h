// Tells by trial which bits of a register an instruction uses.
#pragma once

#include "executor/state/Wave.h"

namespace wavefold::executor {

/// Whether an instruction that touches no memory gives other results once some bits of a source are
/// flipped.
bool dependsOn(const Wave &W, const Instruction &I, RegisterId Source, uint32_t Bits);

} // namespace wavefold::executor

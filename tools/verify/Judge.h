// The verdict on a run.
#pragma once

#include "executor/runtime/Journal.h"
#include "tools/verify/Child.h"

namespace wavefold::verify {

/// Adds what the endings of the processes mean to the results, and says what they come to.
void judge(runtime::Results &Found, const Endings &Ends, bool Compared, llvm::raw_ostream &Out);

} // namespace wavefold::verify

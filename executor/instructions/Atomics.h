// Atomics, in any memory.
#pragma once

#include "executor/instructions/Addressing.h"

namespace wavefold::executor {

/// Name is the part after "atomic_" or "ds_": add_x2, smin, max_rtn_i32, add_f32.
Behaviour bindAtomic(llvm::StringRef Name, const Addressing &At, Operand Result,
                     llvm::ArrayRef<Operand> Data);

} // namespace wavefold::executor

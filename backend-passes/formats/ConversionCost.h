// Roughly how many vector instructions LLVM selects for the code of a conversion.
#pragma once

#include "backend-passes/formats/ValueTable.h"
#include "lowering/Target.h"

namespace wavefold {

float conversionCostOf(llvm::Instruction &I, const Target &GPU);

/// The cost of \p Roots, and of all between them and \p Sources that nothing else needs.
float costOfWhatDiesWith(llvm::ArrayRef<llvm::Instruction *> Roots,
                         llvm::ArrayRef<llvm::Value *> Sources, ValueTables &Tables,
                         const Target &GPU);

} // namespace wavefold

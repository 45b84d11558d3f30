// The figures of a run, as a table and as JSON.
#pragma once

#include "executor/runtime/Journal.h"

namespace wavefold::verify {

void writeTable(const runtime::Results &Found, bool Compared, llvm::raw_ostream &Out);
void writeJson(const runtime::Results &Found, bool Compared, llvm::raw_ostream &Out);

} // namespace wavefold::verify

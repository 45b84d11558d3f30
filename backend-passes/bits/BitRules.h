// The rules that move bits and bytes. docs/rules-bits.md describes them.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

void closeReversalLoops(RuleContext &Context);
void promoteByteTables(RuleContext &Context);
void foldByteLookups(RuleContext &Context);
void foldSaturatingPacks(RuleContext &Context);
void foldBitReversals(RuleContext &Context);
void foldPermutes(RuleContext &Context);

} // namespace wavefold

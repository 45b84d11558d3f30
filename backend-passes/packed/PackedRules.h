// The rules that compute on four bytes in a word. docs/rules-bits.md describes them.
#pragma once

#include "lowering/RuleContext.h"

namespace wavefold {

void packByteArithmetic(RuleContext &Context);
void narrowDotProducts(RuleContext &Context);

} // namespace wavefold

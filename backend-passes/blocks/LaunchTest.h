// The test at run time that a tree may take its fast form.
#pragma once

#include "backend-passes/blocks/Tree.h"
#include "lowering/WaveBuilder.h"

namespace wavefold {

/// Whether the block has one dimension and every thread that the first wave acts for, and the tree's
/// count is one that the plan has code for. Each wave pays for this, so it is kept short.
llvm::Value *testLaunch(RuleContext &Context, WaveBuilder &Builder, const BlockTree &Tree,
                        const TreePlan &Plan);

} // namespace wavefold

// Puts a tree's fast form beside it, behind a test of the block's shape and the tree's size.
#pragma once

#include "backend-passes/blocks/Aftermath.h"

namespace wavefold {

/// On the barriers of a tree that has a fast form.
inline constexpr llvm::StringLiteral ColdTreeMetadata = "wavefold.cold-tree";

void writeTree(RuleContext &Context, const BlockTree &Tree, const TreePlan &Plan,
               const Aftermath &After);

} // namespace wavefold

// Puts a tree's fast form beside it, behind a test of the block's shape and the tree's size.
#pragma once

#include "backend-passes/blocks/Aftermath.h"

namespace wavefold {

/// On the barriers of a tree that has a fast form.
inline constexpr llvm::StringLiteral ColdTreeMetadata = "wavefold.cold-tree";

/// Who does which steps.
struct TreePlan {
  /// How many lanes can reach each other, and how many of them the tree needs.
  unsigned Lanes, Span;
  /// The first wave does the steps from FirstAlone on. From FirstInWave on they read only its cells.
  unsigned FirstAlone, FirstInWave;
};

void writeTree(RuleContext &Context, const BlockTree &Tree, const TreePlan &Plan,
               const Aftermath &After);

} // namespace wavefold

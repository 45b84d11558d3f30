// Where the rules run in LLVM's optimisation pipeline.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace wavefold {

/// Adds the rules to the default pipelines, and lets `opt -passes=wavefold-RULE` run a single one.
void registerPasses(llvm::PassBuilder &Builder);

} // namespace wavefold

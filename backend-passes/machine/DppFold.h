#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace wavefold {

/// The dpp-fold rule. It must run just before LLVM's DPP combiner.
llvm::Pass *createDppFoldPass();

} // namespace wavefold

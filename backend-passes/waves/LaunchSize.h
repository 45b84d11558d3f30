// Recognises blockDim in IR.
#pragma once

#include "lowering/BlockShape.h"

namespace llvm {
class Value;
} // namespace llvm

namespace wavefold {

/// The dimension in which \p V loads the launch's block size, if it does.
std::optional<unsigned> launchSizeDimension(const llvm::Value *V, const BlockShape &Shape);

} // namespace wavefold

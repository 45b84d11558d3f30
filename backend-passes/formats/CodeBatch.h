// Codes that are decoded together.
#pragma once

#include "backend-passes/formats/Decoders.h"

namespace wavefold {

/// One element of a result.
struct Slot {
  llvm::Instruction *Root;
  unsigned Index;
  CodeField Code;
};

/// A small integer that is added to each code, or subtracted, and is known only at run time.
struct ZeroPoint {
  llvm::Value *Number = nullptr;
  bool IsSubtracted = false;

  bool operator==(const ZeroPoint &Other) const {
    return Number == Other.Number && IsSubtracted == Other.IsSubtracted;
  }
};

/// Codes of one table that are decoded together, before the first of their results.
struct CodeBatch {
  const ValueTable *Table;
  ZeroPoint Offset;
  llvm::SmallSetVector<llvm::Instruction *, 8> Roots;
  llvm::SmallVector<Slot, 8> Slots;
  Decoding Chosen;
};

llvm::SmallVector<CodeField, 8> codesOf(llvm::ArrayRef<Slot> Slots);
/// Where code that stands for \p Root can go.
llvm::Instruction *placeOf(llvm::Instruction &Root);

/// Gives each root with its new value. A branch puts right the codes that the decoding gets wrong.
llvm::SmallVector<std::pair<llvm::Instruction *, llvm::Value *>> writeBatch(const CodeBatch &Batch);

} // namespace wavefold

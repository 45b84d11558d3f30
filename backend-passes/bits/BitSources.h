// Where each bit of each value in a function comes from.
#pragma once

#include "backend-passes/bits/Wiring.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class DataLayout;
class Function;
} // namespace llvm

namespace wavefold {

/// An instruction is *wired* if it only moves bits. Any other value is a source.
class BitSources {
public:
  /// A chain of wired instructions is cut at this length, which keeps all work on it linear.
  static constexpr unsigned MaxDepth = 128;

  explicit BitSources(llvm::Function &F);

  bool isWired(const llvm::Value *V) const;
  /// The bits of \p V, seen through all wired instructions.
  Bits of(llvm::Value *V);
  /// The bits of \p V as a source in its own right, apart from those known to be constant.
  Bits asSource(llvm::Value *V);
  llvm::Value *sourceOf(Bit B) const { return Entries[B.source()].Of; }

  /// Visits the wired instructions, each before its operands. \p Visit may erase instructions and
  /// add new ones, which it must not then ask about.
  void forEachWired(llvm::function_ref<void(llvm::Instruction &)> Visit) const;

  /// \p Root, and the wired instructions of its block that nothing else needs, each before its
  /// operands. It ends at those for which \p Include is false.
  llvm::SmallVector<llvm::Instruction *>
  diesWith(llvm::Instruction &Root,
           llvm::function_ref<bool(llvm::Instruction *)> Include = nullptr) const;

  /// The bits of the first of \p Expression, seen only through the others. They are unknown where
  /// it takes a deeper look, as for an or of two values that have a bit in common.
  Bits through(llvm::ArrayRef<llvm::Instruction *> Expression);

private:
  struct Entry {
    llvm::Value *Of;
    Bits Value;
    /// 0 for a source.
    unsigned Depth;
  };
  unsigned entryOf(llvm::Value *V);

  const llvm::DataLayout &Layout;
  std::vector<Entry> Entries;
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  std::vector<llvm::WeakVH> Wired;
};

} // namespace wavefold

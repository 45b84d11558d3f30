// Bytes in memory: loads that look one up in a table or read a word's four, and a table's range.
#pragma once

#include "backend-passes/packed/Terms.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class GlobalVariable;
class IRBuilderBase;
class LoadInst;
} // namespace llvm

namespace wavefold {

struct TableRead {
  LookupTable Table;
  llvm::Value *Index;
  /// Whether the memory goes on past the table, so that an index above 15 is no error.
  bool IsPart;
};

/// What \p Load reads, if it is a byte of a constant or local table at a run-time index.
std::optional<TableRead> matchTableRead(llvm::LoadInst &Load);

/// The words of a local table, loaded where they are what its look-ups see.
llvm::SmallVector<llvm::LoadInst *, 4> loadWords(const LookupTable &Table,
                                                 llvm::IRBuilderBase &Builder);

/// One load for four that read the bytes of a word in order, or null.
llvm::LoadInst *loadTogether(llvm::ArrayRef<llvm::Value *> Bytes, llvm::IRBuilderBase &Builder);

/// Moves local tables to registers, if only their words are read by now.
void promoteLocalTables(llvm::Function &F, llvm::ArrayRef<llvm::AllocaInst *> Tables);

class TableRanges {
public:
  /// The range of each byte of \p V, which is whole unless it is loaded from a constant table.
  ByteRange ofLoad(const llvm::Value *V);

private:
  llvm::DenseMap<const llvm::GlobalVariable *, ByteRange> Known;
};

} // namespace wavefold

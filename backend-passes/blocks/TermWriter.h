// Writes cell terms as IR. The first wave holds an array as columns: lane l has cell Lanes * c + l of
// column c, and acts for that thread. Only the terms that are asked for get code.
#pragma once

#include "backend-passes/blocks/Tree.h"
#include "lowering/WaveBuilder.h"
#include <map>

namespace wavefold {

/// What the lanes hold between two steps.
struct TreeState {
  /// Column 0 of each array. If there are none, the cells are in LDS.
  llvm::SmallVector<llvm::Value *, 4> Cells;
  llvm::SmallVector<llvm::Value *, 4> Carried;
};

class TermWriter {
public:
  struct Setting {
    const BlockTree &Tree;
    const Target &GPU;
    WaveBuilder &Builder;
    /// threadIdx.x
    llvm::Value *Thread;
    /// A column's height, and how many lanes are active.
    unsigned Lanes, Span;
    /// From this step on, only column 0 is read.
    unsigned FirstInWave;
    /// For each step: no thread's values from this one on matter after it.
    llvm::ArrayRef<unsigned> Needed;
  };

  /// For the first wave, which has \p Start before the step \p First.
  TermWriter(const Setting &In, unsigned First, TreeState Start)
      : In(In), Builder(In.Builder), First(First), Start(std::move(Start)) {}
  /// For the threads from \p Low to before \p High, each by itself. They read cells from LDS.
  TermWriter(const Setting &In, TreeState Start, unsigned Step, unsigned Low, unsigned High)
      : In(In), Builder(In.Builder), First(Step), Start(std::move(Start)), Own({Low, High}) {}

  llvm::Value *valueOf(const CellTerm &Term, unsigned Column = 0);
  /// A column as the step \p Step finds it, which may be one past the last.
  llvm::Value *columnBefore(unsigned Step, unsigned Array, unsigned Column);
  void store(unsigned Array, unsigned Column, llvm::Value *Cells);

  /// The same bits.
  llvm::Value *as(llvm::Type *Of, llvm::Value *V) { return Builder.CreateBitCast(V, Of); }

private:
  llvm::Value *write(const CellTerm &Term, unsigned Column);
  llvm::Value *isBelow(unsigned Limit, unsigned Step, unsigned Column);
  llvm::Value *addressOf(unsigned Array, unsigned Distance);
  llvm::Value *load(unsigned Array, unsigned Distance);
  llvm::Value *fromLanesAbove(llvm::Value *X, unsigned Distance, unsigned Readers);
  /// Null unless all the steps that are left just combine the array's cells by one operation.
  llvm::Value *reduceAsWhole(unsigned Array);

  const Setting &In;
  WaveBuilder &Builder;
  const unsigned First;
  const TreeState Start;
  std::optional<std::pair<unsigned, unsigned>> Own;
  llvm::DenseMap<std::pair<const CellTerm *, unsigned>, llvm::Value *> Values;
  std::map<std::array<unsigned, 3>, llvm::Value *> Columns;
};

} // namespace wavefold

// Which numbers an integer expression takes on this GPU: in each thread, in the turns of a loop,
// and in the calls of a function.
#pragma once

#include "clang-plugin/analysis/Values.h"

namespace wavefold {

struct Numbers {
  enum Origin {
    /// All is sorted, and the same for every thread.
    Uniform,
    /// All is sorted, and threads take different parts of it.
    FromThread,
    /// All[x] is the value where threadIdx.x is x, in a block whose waves follow x.
    ByThread
  };
  /// Empty if nothing is known.
  llvm::SmallVector<int64_t, 4> All;
  Origin From = Uniform;

  bool isKnown() const { return !All.empty(); }
  bool is(int64_t Value) const { return All.size() == 1 && All.front() == Value; }
  bool has(int64_t Value) const { return llvm::is_contained(All, Value); }
  bool repeatsEvery32() const {
    return From == ByThread &&
           llvm::ArrayRef(All).drop_back(32) == llvm::ArrayRef(All).drop_front(32);
  }
  /// False if nothing is known.
  bool lieIn(int64_t Least, int64_t Most) const {
    return isKnown() && llvm::all_of(All, [&](int64_t N) { return Least <= N && N <= Most; });
  }
};

/// The variable of a loop, which has a first value and one change in each turn.
struct Counter {
  const clang::Expr *Start;
  /// Such as `d /= 2` or `++i`.
  const clang::Expr *Step;
  const clang::Expr *Condition;
  const clang::Stmt *Loop;
  const Body *In;
};

class Evaluator {
public:
  Evaluator(const clang::ASTContext &Context, const CodeIndex &Index, const Values &Facts,
            unsigned WaveSize)
      : Context(Context), Index(Index), Facts(Facts), WaveSize(WaveSize) {}

  Numbers numbersOf(const clang::Expr &E) const;
  /// Those of \p Operator, if its operands had these.
  Numbers apply(const clang::BinaryOperator &Operator, const Numbers &Left,
                const Numbers &Right) const;
  std::optional<Counter> asCounter(const clang::ValueDecl *Variable) const;
  /// Whether \p E is threadIdx.x plus terms that do not read it, as a thread's global id is.
  bool numbersThreads(const clang::Expr &E) const;

private:
  class Question;

  const clang::ASTContext &Context;
  const CodeIndex &Index;
  const Values &Facts;
  unsigned WaveSize;
};

} // namespace wavefold

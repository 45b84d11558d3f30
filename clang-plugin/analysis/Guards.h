// The conditions that hold where an expression runs, within its function.
#pragma once

#include "clang-plugin/analysis/CodeIndex.h"

namespace wavefold {

/// From a branch around the code, or from an early exit or an assertion before it.
struct Guard {
  const clang::Expr *Condition;
  bool Outcome;
  /// For a `switch`, the value that Condition has.
  const clang::Expr *Case;
  const Guard *Outer;
};

class Guards {
public:
  /// The innermost guard, or null.
  const Guard *around(const Body &In, const clang::Expr &E);

private:
  const Guard *add(const Guard *Outer, const clang::Expr *Condition, bool Outcome,
                   const clang::Expr *Case = nullptr);
  const Guard *ofBranch(const clang::Stmt *Parent, const clang::Stmt *Child, const Guard *Outer);
  const Guard *after(const clang::Stmt &S, const Guard *Outer);
  void addStatements(const Body &In, const clang::CompoundStmt &Block, const Guard *Outer);

  std::deque<Guard> All;
  llvm::DenseMap<std::pair<const Body *, Body::Node>, const Guard *> ByNode;
};

/// What follows from a guard and those around it. It looks at each guard once, however many
/// questions a long `else if` chain gets.
template <class Fact> class GuardFacts {
public:
  explicit GuardFacts(Fact Unguarded) { Known.try_emplace(nullptr, Unguarded); }

  Fact under(const Guard *Innermost, llvm::function_ref<Fact(const Fact &, const Guard &)> Add) {
    llvm::SmallVector<const Guard *> Path;
    for (; !Known.contains(Innermost); Innermost = Innermost->Outer)
      Path.push_back(Innermost);
    Fact Result = Known.lookup(Innermost);
    for (const Guard *Next : llvm::reverse(Path)) {
      Result = Add(Result, *Next);
      Known[Next] = Result;
    }
    return Result;
  }

private:
  llvm::DenseMap<const Guard *, Fact> Known;
};

} // namespace wavefold

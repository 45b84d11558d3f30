// What an expression is: a lane mask, a lane id, the wave size. Each question looks through casts,
// variables and functions, for a bounded number of steps.
#pragma once

#include "clang-plugin/analysis/CodeIndex.h"
#include "clang-plugin/analysis/Names.h"

namespace wavefold {

/// It keeps the work for one question constant, whatever the size of the program.
inline constexpr unsigned MaxSteps = 256;

/// X, if the function's whole body is `return X;`.
const clang::Expr *soleReturn(const clang::FunctionDecl *Function);

/// Index % Width or Index / Width, in any spelling.
struct Split {
  const clang::Expr *Index;
  uint64_t Width;
  bool IsRemainder;
  /// Whether Width is the wave size on every GPU, and not only on this one.
  bool FollowsWaveSize;
};

class Values {
public:
  Values(clang::ASTContext &Context, CodeIndex &Index, unsigned WaveSize)
      : Context(Context), Index(Index), WaveSize(WaveSize) {}

  /// 0 for a type that is no integer.
  unsigned widthOf(clang::QualType Type) const;
  unsigned widthOf(const clang::Expr &E) const { return widthOf(E.getType()); }

  /// \p E without parentheses, and without conversions that keep its low 32 bits.
  const clang::Expr &strip(const clang::Expr &E) const;
  /// The same, and through variables that never change and functions that only return.
  const clang::Expr &resolve(const clang::Expr &E) const;
  /// The value of a variable that never changes, or of a call of a function that only returns it.
  const clang::Expr *soleValue(const clang::Expr &E) const;
  /// Whether \p Test holds for \p E or for something that it is computed from.
  bool anyPart(const clang::Expr &E, llvm::function_ref<bool(const clang::Expr &)> Test) const;

  /// Zero-extended from the type of \p E.
  std::optional<uint64_t> constantOf(const clang::Expr &E) const;
  bool isWaveSize(const clang::Expr &E) const;
  /// Host code learns the size at run time, from hipDeviceProp_t or hipDeviceGetAttribute.
  bool isNamedWaveSize(const clang::Expr &E) const;
  /// Whether \p E is itself a call that gives the number of this lane.
  bool isOwnLane(const clang::Expr &E) const;
  /// 0, 1 or 2 for threadIdx.x, y or z.
  std::optional<unsigned> threadAxis(const clang::Expr &E) const;
  /// Whether some part of \p E is threadIdx in that axis.
  bool readsAxis(const clang::Expr &E, unsigned Axis) const;
  std::optional<Split> asSplit(const clang::Expr &E) const;

  /// Whether \p E may hold a bit for each of 64 lanes.
  bool isMask(const clang::Expr &E) const;
  /// Whether \p E numbers the lanes of a wave, and so reaches 63.
  bool isLane(const clang::Expr &E) const;
  /// Whether \p E is the number of a group of 32 threads, or a position in one.
  bool groupsThreadsBy32(const clang::Expr &E) const;

private:
  class Search;

  clang::ASTContext &Context;
  CodeIndex &Index;
  unsigned WaveSize;
};

} // namespace wavefold

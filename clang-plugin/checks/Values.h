// What an expression is: a lane mask, a lane id, the wave size. Each question looks through casts,
// variables and functions, for a bounded number of steps.
#pragma once

#include "clang-plugin/checks/CodeIndex.h"

namespace wavefold {

/// The name of the function that \p E calls, also in a template. Empty if \p E is no call.
llvm::StringRef calleeName(const clang::Expr &E);
bool isCallTo(const clang::Expr &E, std::initializer_list<llvm::StringRef> Names);
/// The same, for the functions and methods of <wavefold/wave.hpp>.
bool isHeaderCall(const clang::Expr &E, std::initializer_list<llvm::StringRef> Names);
bool isMbcntLow(const clang::Expr &E);
bool isMbcntHigh(const clang::Expr &E);
/// Whether \p E directly gives a mask that has no bit past the wave size.
bool isBallot(const clang::Expr &E);
/// X, if the function's whole body is `return X;`.
const clang::Expr *soleReturn(const clang::FunctionDecl *Function);
/// Whether \p Name holds one of the lower-case \p Words, whatever its case and underscores.
bool nameHolds(llvm::StringRef Name, std::initializer_list<llvm::StringRef> Words);
llvm::StringRef nameOf(const clang::NamedDecl *D);

/// Index % Width or Index / Width, in any spelling.
struct Split {
  const clang::Expr *Index;
  /// The other operand.
  const clang::Expr *Operand;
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

  /// Zero-extended from the type of \p E.
  std::optional<uint64_t> constantOf(const clang::Expr &E) const;
  bool isWaveSize(const clang::Expr &E) const;
  /// 0, 1 or 2 for threadIdx.x, y or z.
  std::optional<unsigned> threadAxis(const clang::Expr &E) const;
  /// Whether some part of \p E is threadIdx in that axis.
  bool readsAxis(const clang::Expr &E, unsigned Axis) const;
  std::optional<Split> asSplit(const clang::Expr &E) const;

  /// Whether \p E may hold a bit for each of 64 lanes.
  bool isMask(const clang::Expr &E) const;
  /// Whether \p E numbers the lanes of a wave, and so reaches 63.
  bool isLane(const clang::Expr &E) const;
  /// Whether \p E is a position in a group of 32 threads.
  bool isHalfWaveLane(const clang::Expr &E) const;

private:
  class Search;
  const clang::Expr *soleValue(const clang::Expr &E) const;

  clang::ASTContext &Context;
  CodeIndex &Index;
  unsigned WaveSize;
};

} // namespace wavefold

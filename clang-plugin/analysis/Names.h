// What a call or a declaration is, by its name alone.
#pragma once

#include "clang/AST/Expr.h"

namespace wavefold {

/// Whether \p D belongs to <wavefold/wave.hpp>.
bool isInHeader(const clang::Decl *D);
/// The name of the function that \p E calls, also in a template. Empty if \p E is no call.
llvm::StringRef calleeName(const clang::Expr &E);
bool isCallTo(const clang::Expr &E, std::initializer_list<llvm::StringRef> Names);
/// The same, for the functions and methods of <wavefold/wave.hpp>.
bool isHeaderCall(const clang::Expr &E, std::initializer_list<llvm::StringRef> Names);
bool hasArguments(const clang::Expr &Call, unsigned Count);
bool isMbcntLow(const clang::Expr &E);
bool isMbcntHigh(const clang::Expr &E);
/// Whether \p E directly gives a mask that has no bit past the wave size.
bool isBallot(const clang::Expr &E);
/// Whether \p Name holds one of the lower-case \p Words, whatever its case and underscores.
bool nameHolds(llvm::StringRef Name, std::initializer_list<llvm::StringRef> Words);
/// Whether \p Name is that of one of HIP's shuffles or _sync functions, or of a stand-in for one.
bool isHipsName(llvm::StringRef Name);
bool namesWaveSize(llvm::StringRef Name);
/// Empty for null, and for an operator or a constructor.
llvm::StringRef nameOf(const clang::NamedDecl *D);

} // namespace wavefold

// Clang 22 dropped __AMDGCN_WAVEFRONT_SIZE. Defining it would change the host code of a program
// that can do without, so it is supplied only where the program would not build otherwise.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include <string>

namespace clang {
class ASTContext;
class Preprocessor;
class SourceManager;
} // namespace clang

namespace wavefold {

/// With or without two more underscores.
inline constexpr llvm::StringLiteral WaveSizeMacro = "__AMDGCN_WAVEFRONT_SIZE";

/// Defines the macros on entry to a file whose directives need them. Returns text for the prelude,
/// which declares constants of the same names for all other uses.
std::string supplyWaveSizeOnDemand(clang::Preprocessor &PP);

bool usesWaveSizeConstant(clang::ASTContext &Context);

/// Whether the definition at \p Where is such a macro or constant.
bool isSuppliedOnDemand(clang::SourceLocation Where, const clang::SourceManager &Sources);

} // namespace wavefold

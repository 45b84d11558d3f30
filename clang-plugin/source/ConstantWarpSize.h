// Lets code parse that takes warpSize for a constant, as it was before HIP 7.
#pragma once

#include "clang/AST/DeclGroup.h"

namespace clang {
class VarDecl;
} // namespace clang

namespace wavefold {

/// Whether \p Variable is the object that stands for the wave size from HIP 7 on.
bool isWarpSizeObject(const clang::VarDecl &Variable);

/// Turns that object into a constant, if it is among \p Parsed. For a parse that makes no code.
void makeWarpSizeConstant(clang::DeclGroupRef Parsed, unsigned WaveSize);

} // namespace wavefold

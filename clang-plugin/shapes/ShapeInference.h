// shapes=infer: guesses each kernel's shape from its launches in this file. The rule shape-guess
// tests the guess at run time, so nothing here needs to be certain.
#pragma once

#include "clang-plugin/shapes/LaunchSites.h"
#include "clang-plugin/source/TargetSpecificText.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace wavefold {

/// Gives each kernel defined in \p D an empty annotation. Clang notes which functions have one as
/// it meets them, long before their launches, but reads the text only at the end of the file.
void reserveInferredShapes(clang::Decl &D);

/// Fills in those annotations.
void inferShapes(clang::CompilerInstance &Compiler, const LaunchSites &Sites,
                 const TargetSpecificText &Specific);

} // namespace wavefold

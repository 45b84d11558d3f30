#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace wavefold {

/// Makes <wavefold/prelude.h> the first thing that the preprocessor reads after -D and -U.
void addPrelude(clang::Preprocessor &PP, bool ChecksOnly);

} // namespace wavefold

#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace wavefold {

/// Has the preprocessor read the plugin's own definitions first, after -D and -U. With
/// \p MatchesStock, the wave-size macros come only where the file would not build without them.
void addPrelude(clang::Preprocessor &PP, bool ChecksOnly, bool MatchesStock = false);

} // namespace wavefold

#pragma once

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/Twine.h"

namespace wavefold {

inline void reportError(clang::DiagnosticsEngine &Diags, clang::SourceLocation Where,
                        const llvm::Twine &Text) {
  Diags.Report(Where, Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, "wavefold: %0"))
      << Text.str();
}

inline void reportNote(clang::DiagnosticsEngine &Diags, clang::SourceLocation Where,
                       const llvm::Twine &Text) {
  Diags.Report(Where, Diags.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0")) << Text.str();
}

} // namespace wavefold

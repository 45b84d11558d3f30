// Gives a user's file its new text, and loses nothing if that fails.
#pragma once

#include "llvm/Support/Error.h"

namespace wavefold {

/// Keeps the file's owner and permissions, and says so if it breaks a hard link. It fails if the
/// file no longer holds \p OldText.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef OldText, llvm::StringRef NewText);

} // namespace wavefold

// Any bytes, as text in an HTML page.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace wavefold::report {

struct Escaped {
  llvm::StringRef Text;

  friend llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, Escaped E) {
    llvm::printHTMLEscaped(llvm::json::fixUTF8(E.Text), Out);
    return Out;
  }
};

} // namespace wavefold::report

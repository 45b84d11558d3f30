// How both tools print a change.
#pragma once

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace wavefold {

/// "-12.5%", "=", or "new" for a figure that was 0.
inline std::string percentChange(uint64_t Before, uint64_t After) {
  if (Before == After)
    return "=";
  if (Before == 0)
    return "new";
  std::string Text;
  llvm::raw_string_ostream(Text) << llvm::format("%+.1f%%",
                                                 100 * (double(After) / double(Before) - 1));
  return Text;
}

} // namespace wavefold

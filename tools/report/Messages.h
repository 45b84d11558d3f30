// Reads what the plugin printed during a compile. Unlike a remark in the optimisation record, such a
// message names no function.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <tuple>
#include <vector>

namespace wavefold::report {

/// Make Clang print each message on one plain line, whatever the user's flags say.
inline constexpr const char *MessageFlags[] = {
    "-Wno-error",         "-Rpass=wavefold",        "-fno-caret-diagnostics",
    "-fmessage-length=0", "-fno-color-diagnostics", "-fdiagnostics-format=clang"};

/// A warning, or the remark that a shape was inferred from a launch.
struct Message {
  /// Empty for a warning about the compiler rather than the code.
  std::string File;
  unsigned Line = 0;
  bool IsWarning = false;
  std::string Text;

  /// "FILE:LINE: TEXT".
  std::string str() const;
  friend bool operator<(const Message &A, const Message &B) {
    return std::tie(A.File, A.Line, A.Text) < std::tie(B.File, B.Line, B.Text);
  }
};

std::vector<Message> parseMessages(llvm::StringRef Printed);
/// The remarks that MessageFlags ask for would bury an error.
std::string withoutRemarks(llvm::StringRef Printed);

} // namespace wavefold::report

// Combines the fixes for one file, and adds the #include that they need.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wavefold {

struct TextEdit {
  /// Byte offsets; End is past the last.
  unsigned Begin, End;
  std::string Text;

  bool operator==(const TextEdit &Other) const {
    return Begin == Other.Begin && End == Other.End && Text == Other.Text;
  }
};

class EditSet {
public:
  /// Adds all of \p Fix, or nothing if it conflicts with an earlier fix. An edit of text that is
  /// already replaced needs no adding, so outer expressions must come first. Gives what it added.
  std::optional<std::vector<TextEdit>> add(llvm::ArrayRef<TextEdit> Fix);

  /// The insertion of `#include <wavefold/wave.hpp>`, unless the edits do not need it or the file
  /// has it in time. \p Source ends in a null byte.
  std::optional<TextEdit> missingInclude(llvm::StringRef Source) const;

  /// In order, with the include.
  std::vector<TextEdit> finish(llvm::StringRef Source) const;

private:
  std::map<unsigned, TextEdit> ByOffset;
};

} // namespace wavefold

#include "clang-plugin/Prelude.h"

#include "clang/Lex/Preprocessor.h"

namespace wavefold {

void addPrelude(clang::Preprocessor &PP, bool ChecksOnly) {
  // The line markers make it a system header, whatever warnings the user has on.
  std::string Prelude = "\n# 1 \"<wavefold>\" 1 3\n"
#include "Prelude.inc"
      ;
  if (ChecksOnly)
    Prelude += "#define __WAVEFOLD_CHECKS_ONLY__ 1\n";
  Prelude += "# 1 \"<built-in>\" 2";

  // A header given with -include may need it too.
  std::string Text = PP.getPredefines();
  size_t FirstInclude = std::min(Text.find("\n#__include_macros "), Text.find("\n#include "));
  Text.insert(std::min(FirstInclude, Text.size()), Prelude);
  PP.setPredefines(Text + "\n");
}

} // namespace wavefold

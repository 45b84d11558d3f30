#include "clang-plugin/source/Prelude.h"

#include "clang-plugin/source/WaveSizeMacro.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr llvm::StringLiteral Builtins =
#include "builtins.h.inc"
    ;
constexpr llvm::StringLiteral WaveSizeMacros =
#include "wave_size_macros.h.inc"
    ;

/// A program may have its own stand-in for the builtin.
struct AllowOwnIsInvocable : PPCallbacks {
  void MacroDefined(const Token &Name, const MacroDirective *Directive) override {
    if (Name.getIdentifierInfo()->isStr("__builtin_amdgcn_is_invocable"))
      const_cast<MacroInfo *>(Directive->getMacroInfo())
          ->setIsAllowRedefinitionsWithoutWarning(true);
  }
};

} // namespace

void addPrelude(Preprocessor &PP, bool ChecksOnly, bool MatchesStock) {
  // The line markers make it a system header, whatever warnings the user has on.
  std::string Prelude = "\n# 1 \"<wavefold>\" 1 3\n#define __WAVEFOLD__ 1\n" + Builtins.str();
  if (ChecksOnly)
    Prelude += "#define __WAVEFOLD_CHECKS_ONLY__ 1\n";
  Prelude += MatchesStock ? supplyWaveSizeOnDemand(PP) : WaveSizeMacros.str();
  Prelude += "# 1 \"<built-in>\" 2";
  PP.addPPCallbacks(std::make_unique<AllowOwnIsInvocable>());

  // A header given with -include may need it too.
  std::string Text = PP.getPredefines();
  size_t FirstInclude = std::min(Text.find("\n#__include_macros "), Text.find("\n#include "));
  Text.insert(std::min(FirstInclude, Text.size()), Prelude);
  PP.setPredefines(Text + "\n");
}

} // namespace wavefold

// HIP compiles a file once for the host and once for each GPU, and the preprocessor can show each
// of them other text.
#pragma once

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace wavefold {

class TargetSpecificText : public clang::PPCallbacks {
public:
  explicit TargetSpecificText(const clang::Preprocessor &PP) : PP(PP) {}

  /// Whether the text at \p Where, or a macro that it comes from, is under a test of the target.
  bool covers(clang::SourceLocation Where) const;
  /// Whether text that this compile skipped, and another may see, holds a name in \p Range.
  bool hidesNameIn(clang::SourceRange Range) const;
  /// Whether a test of the target lies inside \p Range.
  bool interrupts(clang::SourceRange Range) const;

private:
  void If(clang::SourceLocation Where, clang::SourceRange Condition, ConditionValueKind) override;
  void Elif(clang::SourceLocation, clang::SourceRange Condition, ConditionValueKind,
            clang::SourceLocation IfAt) override;
  void Ifdef(clang::SourceLocation Where, const clang::Token &Name,
             const clang::MacroDefinition &) override;
  void Ifndef(clang::SourceLocation Where, const clang::Token &Name,
              const clang::MacroDefinition &Definition) override {
    Ifdef(Where, Name, Definition);
  }
  void Endif(clang::SourceLocation Where, clang::SourceLocation IfAt) override;
  void SourceRangeSkipped(clang::SourceRange Skipped, clang::SourceLocation) override;
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *) override {
    noteChange(Name);
  }
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    noteChange(Name);
  }

  void noteChange(const clang::Token &Macro);
  void noteCondition(clang::SourceLocation IfAt, clang::SourceRange Condition);
  bool isTargetMacro(llvm::StringRef Name) const;
  /// Adds \p Name and, if it is a macro, every name that it may expand to.
  void addWithExpansions(llvm::StringRef Name, llvm::StringSet<> &Names) const;
  llvm::ArrayRef<clang::SourceRange> regionsEndingAfter(clang::SourceLocation Where) const;
  llvm::StringRef textOf(clang::SourceRange Range) const;

  const clang::Preprocessor &PP;
  /// The #ifs on the target that await their #endif.
  llvm::DenseSet<clang::SourceLocation> Open;
  /// In the order of their ends.
  llvm::DenseMap<clang::FileID, llvm::SmallVector<clang::SourceRange>> Closed;
  /// The macros that some branch of such an #if defines or undefines.
  llvm::StringSet<> DerivedMacros;
  llvm::StringSet<> HiddenIdentifiers;
};

} // namespace wavefold

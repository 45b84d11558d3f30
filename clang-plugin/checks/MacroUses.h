// What the checks need from the preprocessor, which the AST does not keep.
#pragma once

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace wavefold {

class MacroUses : public clang::PPCallbacks {
public:
  MacroUses(clang::Preprocessor &PP, unsigned WaveSize) : PP(PP), WaveSize(WaveSize) {}

  /// A mention of __AMDGCN_WAVEFRONT_SIZE in the user's code.
  struct WaveSizeUse {
    clang::SourceLocation Where;
    /// False in `#ifdef` and `defined`, and if the user gives the macro a value of their own.
    bool IsWaveSize;
  };
  llvm::ArrayRef<WaveSizeUse> waveSizeUses() const { return WaveSizeUses; }

  /// In the host's pass, a condition of the user's that comes out by what the plugin supplies, or
  /// that reads the macro although it is not defined.
  struct WaveSizeTest {
    clang::SourceLocation Where;
    bool IsDefined;
  };
  llvm::ArrayRef<WaveSizeTest> hostWaveSizeTests() const { return HostWaveSizeTests; }

  /// Whether the macro call that holds \p Where uses # or ##, so that its arguments' text matters.
  bool quotesArguments(clang::SourceLocation Where) const;
  /// Whether that call expands an argument twice, perhaps to mean two things.
  bool repeatsArguments(clang::SourceLocation Where) const;
  /// Whether \p Name is in an argument that a macro ignores, as `assert` does in some builds.
  bool dropsName(const clang::IdentifierInfo *Name, clang::SourceRange Within) const;

private:
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Definition,
                    clang::SourceRange, const clang::MacroArgs *) override;
  void MacroDefined(const clang::Token &, const clang::MacroDirective *Directive) override;
  void Defined(const clang::Token &Name, const clang::MacroDefinition &,
               clang::SourceRange) override {
    note(Name, /*Expands=*/false);
  }
  void Ifdef(clang::SourceLocation Where, const clang::Token &Name,
             const clang::MacroDefinition &) override {
    note(Name, /*Expands=*/false);
    noteCondition({Where, Name.getLocation()});
  }
  void Ifndef(clang::SourceLocation Where, const clang::Token &Name,
              const clang::MacroDefinition &Definition) override {
    Ifdef(Where, Name, Definition);
  }
  void If(clang::SourceLocation Where, clang::SourceRange Condition, ConditionValueKind) override {
    noteCondition({Where, Condition.getEnd()});
  }

  void note(const clang::Token &Name, bool Expands);
  void noteCondition(clang::SourceRange Directive);
  bool isUsersText(clang::SourceLocation Where) const;
  bool hasTrueValue(const clang::IdentifierInfo &Macro) const;

  clang::Preprocessor &PP;
  unsigned WaveSize;
  const clang::IdentifierInfo *Short = PP.getIdentifierInfo("__AMDGCN_WAVEFRONT_SIZE");
  const clang::IdentifierInfo *Long = PP.getIdentifierInfo("__AMDGCN_WAVEFRONT_SIZE__");
  llvm::SmallVector<WaveSizeUse> WaveSizeUses;
  llvm::SmallVector<WaveSizeTest> HostWaveSizeTests;
  llvm::DenseSet<clang::SourceLocation> QuotingCalls, RepeatingCalls;
  std::set<std::pair<const clang::IdentifierInfo *, clang::SourceLocation>> DroppedNames;
};

} // namespace wavefold

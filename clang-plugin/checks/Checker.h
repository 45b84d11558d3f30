// What a check works with, and how it reports.
#pragma once

#include "clang-plugin/checks/Check.h"
#include "clang-plugin/checks/Fix.h"
#include "clang-plugin/checks/NoLint.h"
#include "clang-plugin/checks/Reach.h"

namespace wavefold {

struct Finding {
  Check Id;
  clang::SourceLocation Where;
  std::string Message;
  /// Empty where no edit is safe.
  llvm::SmallVector<Edit, 3> Edits;
};

class Checker {
public:
  Checker(clang::ASTContext &Context, const MacroUses &Macros, const TargetSpecificText &Specific,
          unsigned WaveSize)
      : Context(Context), Macros(Macros), WaveSize(WaveSize), Index(Context),
        Facts(Context, Index, WaveSize), Waves(Context, Index, Facts, Specific, WaveSize),
        Comments(Context.getSourceManager()) {}

  /// One finding for each check and place. Bugs come first, and outer expressions before inner.
  std::vector<Finding> run(const CheckSet &Chosen);

  using Visitor = llvm::function_ref<void(const Body &, const clang::Expr &)>;
  /// The expressions in functions and in templates' instantiations, where types are known.
  void forEachCompiled(Visitor Visit) const;
  /// The expressions as they are written, so that a fix holds for every instantiation.
  void forEachWritten(Visitor Visit) const;

  Fix fix() const { return {Context, Macros}; }
  void report(clang::SourceLocation Where, const llvm::Twine &Message, const Fix &Remedy);
  void report(clang::SourceLocation Where, const llvm::Twine &Message) {
    report(Where, Message, fix());
  }

  /// Whether the function also reads lanes 32 to 63 of \p Mask.
  bool readsHighHalf(const Body &In, const clang::Expr &Mask);

  /// Whether the function has text that this compile skips and another may not.
  bool hasHiddenText(const Body &In);

  clang::ASTContext &Context;
  const MacroUses &Macros;
  const unsigned WaveSize;
  CodeIndex Index;
  Values Facts;
  Reach Waves;

private:
  /// How a function reads lanes 32 to 63.
  struct HighReads {
    /// Null stands for a mask that is no plain variable.
    llvm::SmallPtrSet<const clang::ValueDecl *, 2> Variables;
    bool OfSomeMask = false, ByMbcnt = false;
  };
  const HighReads &highReadsOf(const Body &In);
  const clang::Expr *highHalfOperand(const clang::Expr &E) const;

  NoLint Comments;
  Check Running = {};
  std::map<std::pair<Check, clang::SourceLocation>, size_t> Reported;
  std::vector<Finding> Findings;
  llvm::DenseMap<const Body *, HighReads> HighHalves;
  llvm::DenseMap<const Body *, bool> HiddenText;
};

#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) void check##Identifier(Checker &C);
#include "clang-plugin/checks/Checks.def"

} // namespace wavefold

// What a check works with, and how it reports.
#pragma once

#include "clang-plugin/analysis/HighHalves.h"
#include "clang-plugin/analysis/Reach.h"
#include "clang-plugin/checks/Check.h"
#include "clang-plugin/checks/Fix.h"
#include "clang-plugin/checks/NoLint.h"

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
        Specific(Specific), Comments(Context.getSourceManager()) {}

  /// One finding for each check and place. Bugs come first, and outer expressions before inner.
  std::vector<Finding> run(const CheckSet &Chosen);

  using Visitor = llvm::function_ref<void(const Body &, const clang::Expr &)>;
  /// The expressions in functions and in templates' instantiations, where types are known.
  void forEachCompiled(Visitor Visit);
  /// The expressions as they are written, so that a fix holds for every instantiation.
  void forEachWritten(Visitor Visit) const;

  Fix fix() const { return {Context, Macros}; }
  void report(clang::SourceLocation Where, const llvm::Twine &Message, const Fix &Remedy);
  void report(clang::SourceLocation Where, const llvm::Twine &Message) {
    report(Where, Message, fix());
  }

  /// Whether \p Constant is the same for every GPU and in every instantiation.
  bool isPlainConstant(const clang::Expr &Constant) const;

  /// Whether the function has text that this compile skips and another may not.
  bool hasHiddenText(const Body &In);

  clang::ASTContext &Context;
  const MacroUses &Macros;
  const unsigned WaveSize;
  CodeIndex Index;
  Values Facts;
  Reach Waves;
  HighHalves HighLanes{Index, Facts};

private:
  struct Place {
    /// An index into Findings.
    size_t Finding;
    /// The function or the instantiations that have the finding.
    llvm::SmallSetVector<const Body *, 1> Bodies;
  };
  void keepTemplatesThatDiffer();

  const TargetSpecificText &Specific;
  NoLint Comments;
  Check Running = {};
  /// The one that forEachCompiled() is in.
  const Body *Compiled = nullptr;
  std::map<std::pair<Check, clang::SourceLocation>, Place> Reported;
  std::vector<Finding> Findings;
  llvm::DenseMap<const Body *, bool> HiddenText;
};

#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) void check##Identifier(Checker &C);
#include "clang-plugin/checks/Checks.def"

} // namespace wavefold

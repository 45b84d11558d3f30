// What a check works with, and how it reports.
#pragma once

#include "clang-plugin/analysis/Groups.h"
#include "clang-plugin/analysis/HighHalves.h"
#include "clang-plugin/analysis/WaveCall.h"
#include "clang-plugin/checks/Check.h"
#include "clang-plugin/checks/Fix.h"
#include "clang-plugin/checks/NoLint.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/Sequence.h"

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
  Checker(clang::CompilerInstance &Compiler, const MacroUses &Macros,
          const TargetSpecificText &TargetText, unsigned WaveSize)
      : Compiler(Compiler), Macros(Macros), TargetText(TargetText), WaveSize(WaveSize) {}

  /// One finding for each check and place. Bugs come first, and outer expressions before inner.
  std::vector<Finding> run(const CheckSet &Chosen);

  using Visitor = llvm::function_ref<void(const Body &, const clang::Expr &)>;
  /// The expressions in functions and in templates' instantiations, where types are known.
  void forEachCompiled(Visitor Visit);
  /// The expressions as they are written, so that a fix holds for every instantiation.
  void forEachWritten(Visitor Visit) const;

  /// The shuffles and votes among the compiled expressions.
  void forEachWaveCall(llvm::function_ref<void(const Body &, const WaveCall &)> Visit);

  Fix fix() const { return {Context, Macros}; }
  void report(clang::SourceLocation Where, const llvm::Twine &Message, const Fix &Remedy);
  void report(clang::SourceLocation Where, const llvm::Twine &Message) {
    report(Where, Message, fix());
  }

  /// At the call or, if the edit is to the body of a macro that makes the call, in that body.
  void reportAtCall(const clang::CallExpr &Call, const llvm::Twine &Message, const Fix &Remedy);

  /// Whether \p Constant is the same for every GPU and in every instantiation.
  bool isPlainConstant(const clang::Expr &Constant) const;

  /// Whether the function has text that this compile skips and another may not.
  bool hasHiddenText(const Body &In);

  /// How many times the template of \p In is instantiated; 1 for a plain function.
  unsigned instantiationsOf(const Body &In) const {
    return Instantiations.lookup(In.Function->getLocation());
  }

  /// Whether no width keeps the call to a part of the wave.
  bool spansWave(const WaveCall &Found) const;
  /// Whether lanes 32 to 63 of a wave64 run \p E, by all that is known of guards and launches.
  bool bringsHighLanes(const Body &In, const clang::Expr &E);
  /// Whether \p Test accepts one of the nearest conditions under which \p E runs.
  bool isUnderTest(const Body &In, const clang::Expr &E,
                   llvm::function_ref<bool(const clang::Expr &)> Test);
  /// False for a header's function without ids of its own, as other files may count otherwise.
  bool seesAllIds(const Body &In);
  /// Whether \p Mask comes from a ballot that sync-mask confines to the code's group of 32.
  bool isGroupsBallot(const Body &In, const clang::Expr &Mask);

  clang::CompilerInstance &Compiler;
  clang::ASTContext &Context = Compiler.getASTContext();
  const MacroUses &Macros;
  const TargetSpecificText &TargetText;
  const unsigned WaveSize;
  CodeIndex Index{Context};
  Values Meanings{Context, Index, WaveSize};
  Evaluator Numbers{Context, Index, Meanings, WaveSize};
  Guards GuardsAround;
  Reach ReachingWaves{Context, Index, Meanings, GuardsAround, TargetText, WaveSize};
  Presence PresentThreads{Index, Meanings, Numbers, GuardsAround, ReachingWaves, WaveSize};
  Groups AssumedGroups{Index,          Meanings,   Numbers, ReachingWaves,
                       PresentThreads, TargetText, WaveSize};
  HighHalves HighHalfReads{Index, Meanings};

private:
  struct Place {
    /// An index into Findings.
    size_t Finding;
    /// The function or the instantiations that have the finding.
    llvm::SmallSetVector<const Body *, 1> Bodies;
    /// Of the expression at which the check made it.
    clang::SourceLocation Expression;
  };
  void keepTemplatesThatDiffer();

  NoLint Suppressions{Context.getSourceManager()};
  Check CurrentCheck = {};
  /// Where forEachCompiled() is.
  const Body *CurrentBody = nullptr;
  const clang::Expr *CurrentExpression = nullptr;
  std::map<std::pair<Check, clang::SourceLocation>, Place> Reported;
  std::vector<Finding> Findings;
  llvm::DenseMap<clang::SourceLocation, unsigned> Instantiations;
  llvm::DenseMap<const Body *, bool> HiddenText;
};

#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) void check##Identifier(Checker &C);
#include "clang-plugin/checks/Checks.def"

} // namespace wavefold

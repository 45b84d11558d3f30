#include "clang-plugin/checks/Checker.h"

#include "clang-plugin/source/TargetSpecificValue.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxTests = 16;

std::vector<Finding> Checker::run(const CheckSet &Chosen) {
  static constexpr void (*Functions[])(Checker &) = {
#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) check##Identifier,
#include "clang-plugin/checks/Checks.def"
  };
  for (const Body &In : Index.bodies())
    if (In.isCompiled())
      ++Instantiations[In.Function->getLocation()];
  for (Check Id : Chosen)
    Functions[static_cast<size_t>(CurrentCheck = Id)](*this);
  keepTemplatesThatDiffer();
  auto Rank = [](const Finding &Found) {
    return std::pair(infoOf(Found.Id).Group,
                     Found.Edits.empty() ? Found.Where : Found.Edits.front().Begin);
  };
  llvm::sort(Findings, [&](const Finding &A, const Finding &B) { return Rank(A) < Rank(B); });
  return std::move(Findings);
}

/// An instantiation without the finding is right as it stands, and the edit would change it too.
void Checker::keepTemplatesThatDiffer() {
  // One that `if constexpr` or a specialisation leaves without that code has no say.
  llvm::DenseMap<SourceLocation, llvm::SmallPtrSet<const Body *, 2>> Holders;
  for (const Place &Known : llvm::make_second_range(Reported))
    if (!Known.Bodies.empty() && Known.Bodies.size() < instantiationsOf(*Known.Bodies.front()))
      Holders.try_emplace(Known.Expression);
  for (const Body &In : Index.bodies())
    if (In.isCompiled() && In.IsInstantiation && !Holders.empty())
      for (const Expr *E : In.Expressions)
        if (auto Found = Holders.find(E->getExprLoc()); Found != Holders.end())
          Found->second.insert(&In);
  for (const Place &Known : llvm::make_second_range(Reported))
    if (auto Found = Holders.find(Known.Expression);
        Found != Holders.end() &&
        llvm::any_of(Found->second, [&](const Body *In) { return !Known.Bodies.contains(In); }))
      Findings[Known.Finding].Edits.clear();
}

void Checker::forEachCompiled(Visitor Visit) {
  for (const Body &In : Index.bodies()) {
    if (!In.isCompiled())
      continue;
    llvm::SaveAndRestore Current(CurrentBody, &In);
    for (const Expr *E : In.Expressions)
      if (!E->isInstantiationDependent())
        Visit(In, *(CurrentExpression = E));
  }
}

void Checker::forEachWritten(Visitor Visit) const {
  for (const Body &In : Index.bodies())
    if (!In.IsInstantiation)
      for (const Expr *E : In.Expressions)
        Visit(In, *E);
}

void Checker::forEachWaveCall(llvm::function_ref<void(const Body &, const WaveCall &)> Visit) {
  forEachCompiled([&](const Body &In, const Expr &E) {
    if (std::optional<WaveCall> Found = asUsersWaveCall(Meanings, In, E))
      Visit(In, *Found);
  });
}

void Checker::reportAtCall(const CallExpr &Call, const Twine &Message, const Fix &Remedy) {
  const SourceManager &Sources = Context.getSourceManager();
  report(Remedy.editsMacro() ? Sources.getSpellingLoc(Call.getExprLoc()) : Call.getExprLoc(),
         Message, Remedy);
}

void Checker::report(SourceLocation Where, const Twine &Message, const Fix &Remedy) {
  const SourceManager &Sources = Context.getSourceManager();
  const CheckInfo &Info = infoOf(CurrentCheck);
  auto IsSilenced = [&](SourceLocation At) { return Suppressions.covers(At, Info.tag()); };
  if (Sources.isInSystemMacro(Where) || Sources.isInSystemHeader(Where) || IsSilenced(Where))
    return;
  // An old spelling in a macro is one thing to change, however often the macro is used.
  if (Info.Group == CheckGroup::Legacy &&
      !Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Where)))
    Where = Sources.getSpellingLoc(Where);

  SmallVector<Edit, 3> Edits;
  if (llvm::none_of(Remedy.edits(), [&](const Edit &Change) { return IsSilenced(Change.Begin); }))
    llvm::append_range(Edits, Remedy.edits());
  llvm::sort(Edits, [](const Edit &A, const Edit &B) { return A.Begin < B.Begin; });
  Edits.erase(std::unique(Edits.begin(), Edits.end()), Edits.end());

  auto [Entry, IsNew] = Reported.try_emplace({CurrentCheck, Sources.getFileLoc(Where)});
  Place &Known = Entry->second;
  if (IsNew) {
    Known.Finding = Findings.size();
    Findings.push_back({CurrentCheck, Where, Message.str(), Edits});
  } else if (Findings[Known.Finding].Edits != Edits) {
    Findings[Known.Finding].Edits.clear();
  }
  if (CurrentBody) {
    Known.Bodies.insert(CurrentBody);
    Known.Expression = CurrentExpression->getExprLoc();
  }
}

bool Checker::isPlainConstant(const Expr &Constant) const {
  return !Meanings.anyPart(Constant, [&](const Expr &Part) {
    const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(Part));
    bool IsDefinedElsewhere = namedDecl(Part) || Part.getBeginLoc().isMacroID();
    return (IsDefinedElsewhere && dependsOnTarget(&Part, TargetText)) ||
           isa<SubstNonTypeTemplateParmExpr, UnaryExprOrTypeTraitExpr>(Part) ||
           (Variable && isTemplateInstantiation(Variable->getTemplateSpecializationKind())) ||
           Meanings.isWaveSize(Part);
  });
}

bool Checker::spansWave(const WaveCall &Found) const {
  return !Found.Width || Meanings.isWaveSize(*Found.Width) ||
         Numbers.numbersOf(*Found.Width).is(64);
}

bool Checker::bringsHighLanes(const Body &In, const Expr &E) {
  Threads Here = PresentThreads.threadsAt(In, E);
  auto PicksRows = [&](const Expr &Condition) { return Meanings.readsAxis(Condition, 1); };
  return ReachingWaves.highLanesRun(In, E) &&
         llvm::any_of(llvm::seq(MaxBlockThreads),
                      [&](unsigned X) { return Here[X] && X % 64 >= 32; }) &&
         (PresentThreads.wavesFollowX(In) || !isUnderTest(In, E, PicksRows));
}

bool Checker::isUnderTest(const Body &In, const Expr &E,
                          llvm::function_ref<bool(const Expr &)> Test) {
  const Guard *Next = GuardsAround.around(In, E);
  for (unsigned Count = 0; Next && Count < MaxTests; Next = Next->Outer, ++Count)
    if (Test(*Next->Condition))
      return true;
  return false;
}

bool Checker::seesAllIds(const Body &In) {
  return AssumedGroups.hasOwnIds(In) ||
         Context.getSourceManager().isInMainFile(In.Function->getLocation());
}

bool Checker::isGroupsBallot(const Body &In, const Expr &Mask) {
  std::optional<WaveCall> Source = asWaveCall(Meanings.resolve(Mask));
  return Source && Source->hasNarrowMask() && AssumedGroups.of(In).isOnly32();
}

bool Checker::hasHiddenText(const Body &In) {
  static const llvm::Regex Condition("#[ \t]*if|if[ \t]+constexpr");
  const SourceManager &Sources = Context.getSourceManager();
  auto [Known, IsNew] = HiddenText.try_emplace(&In);
  if (IsNew)
    Known->second = Condition.match(Lexer::getSourceText(
        Sources.getExpansionRange(In.Function->getSourceRange()), Sources, Context.getLangOpts()));
  return Known->second;
}

} // namespace wavefold

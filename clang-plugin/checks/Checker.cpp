#include "clang-plugin/checks/Checker.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace wavefold {

std::vector<Finding> Checker::run(const CheckSet &Chosen) {
  static constexpr void (*Functions[])(Checker &) = {
#define WAVEFOLD_CHECK(Identifier, Name, Group, Summary) check##Identifier,
#include "clang-plugin/checks/Checks.def"
  };
  for (Check Id : Chosen)
    Functions[static_cast<size_t>(Running = Id)](*this);
  auto Rank = [](const Finding &Found) {
    return std::pair(infoOf(Found.Id).Group,
                     Found.Edits.empty() ? Found.Where : Found.Edits.front().Begin);
  };
  llvm::sort(Findings, [&](const Finding &A, const Finding &B) { return Rank(A) < Rank(B); });
  return std::move(Findings);
}

void Checker::forEachCompiled(Visitor Visit) const {
  for (const Body &In : Index.bodies())
    if (In.Function && !In.Function->isTemplated())
      for (const Expr *E : In.Expressions)
        if (!E->isInstantiationDependent())
          Visit(In, *E);
}

void Checker::forEachWritten(Visitor Visit) const {
  for (const Body &In : Index.bodies())
    if (!In.IsInstantiation)
      for (const Expr *E : In.Expressions)
        Visit(In, *E);
}

void Checker::report(SourceLocation Where, const Twine &Message, const Fix &Remedy) {
  const SourceManager &Sources = Context.getSourceManager();
  const CheckInfo &Info = infoOf(Running);
  auto IsSilenced = [&](SourceLocation At) { return Comments.covers(At, Info.tag()); };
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

  auto [Known, IsNew] = Reported.try_emplace({Running, Sources.getFileLoc(Where)}, Findings.size());
  if (IsNew)
    Findings.push_back({Running, Where, Message.str(), Edits});
  else if (Findings[Known->second].Edits != Edits)
    Findings[Known->second].Edits.clear();
}

/// X in `X >> 32`, in `X.high()`, or in a call to a function that returns just such a shift.
const Expr *Checker::highHalfOperand(const Expr &E) const {
  auto ShiftedDown = [&](const Expr &Value) -> const Expr * {
    const auto *Shift = dyn_cast<BinaryOperator>(&Value);
    return Shift && llvm::is_contained({BO_Shr, BO_ShrAssign}, Shift->getOpcode()) &&
                   Facts.constantOf(*Shift->getRHS()) == 32u
               ? Shift->getLHS()
               : nullptr;
  };
  if (isHeaderCall(E, {"high"}))
    return cast<CXXMemberCallExpr>(E).getImplicitObjectArgument();
  const auto *Call = dyn_cast<CallExpr>(&E);
  const Expr *Returned = Call ? soleReturn(Call->getDirectCallee()) : nullptr;
  if (Returned && Call->getNumArgs() == 1 && ShiftedDown(Facts.strip(*Returned)))
    return Call->getArg(0);
  return ShiftedDown(E);
}

const Checker::HighReads &Checker::highReadsOf(const Body &In) {
  auto [Known, IsNew] = HighHalves.try_emplace(&In);
  HighReads &Reads = Known->second;
  if (!IsNew)
    return Reads;
  for (const Expr *E : In.Expressions) {
    Reads.ByMbcnt |= isMbcntHigh(*E);
    Reads.OfSomeMask |= isCallTo(Facts.resolve(*E), {"__builtin_amdgcn_read_exec_hi"});
    if (const Expr *Whole = highHalfOperand(*E)) {
      const ValueDecl *Variable = namedDecl(Facts.strip(*Whole));
      bool IsMask = Facts.isMask(*Whole);
      Reads.OfSomeMask |= IsMask;
      if (Variable || IsMask)
        Reads.Variables.insert(Variable);
    }
  }
  return Reads;
}

bool Checker::readsHighHalf(const Body &In, const Expr &Mask) {
  const HighReads &Reads = highReadsOf(In);
  const ValueDecl *Variable = namedDecl(Facts.strip(Mask));
  if (!Variable)
    return isMbcntLow(Mask) ? Reads.ByMbcnt : Reads.OfSomeMask;
  // A class may hand out the two halves of a field from two methods.
  return Reads.Variables.contains(nullptr) || Reads.Variables.contains(Variable) ||
         (isa<FieldDecl>(Variable) &&
          llvm::any_of(Index.referencesTo(*Variable), [&](const Reference &Use) {
            const auto *User = Use.In->user<Expr>(*Use.Where);
            return User && highHalfOperand(*User);
          }));
}

bool Checker::hasHiddenText(const Body &In) {
  const SourceManager &Sources = Context.getSourceManager();
  auto [Known, IsNew] = HiddenText.try_emplace(&In);
  if (IsNew)
    Known->second =
        llvm::Regex("#[ \t]*if|if[ \t]+constexpr")
            .match(Lexer::getSourceText(Sources.getExpansionRange(In.Function->getSourceRange()),
                                        Sources, Context.getLangOpts()));
  return Known->second;
}

} // namespace wavefold

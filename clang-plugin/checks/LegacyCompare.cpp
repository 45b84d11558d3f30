// __builtin_amdgcn_uicmp(a, b, 36)  -->  wavefold::ballot(a < b).bits()
#include "clang-plugin/checks/Checker.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {
namespace {

/// The text before, between and after the operands.
struct Spelling {
  StringRef Before, Between, After;
};

/// By LLVM's predicate number, from 1. Those from 8 are true if an operand is NaN.
constexpr Spelling FloatPredicates[] = {
    {"", " == ", ""},
    {"", " > ", ""},
    {"", " >= ", ""},
    {"", " < ", ""},
    {"", " <= ", ""},
    {"__builtin_islessgreater(", ", ", ")"},
    {"!__builtin_isunordered(", ", ", ")"},
    {"__builtin_isunordered(", ", ", ")"},
    {"!__builtin_islessgreater(", ", ", ")"},
    {"!(", " <= ", ")"},
    {"!(", " < ", ")"},
    {"!(", " >= ", ")"},
    {"!(", " > ", ")"},
    {"", " != ", ""},
};

/// From 32: equality, then four unsigned and four signed orders.
constexpr StringRef IntegerPredicates[] = {" == ", " != ", " > ",  " >= ", " < ",
                                           " <= ", " > ",  " >= ", " < ",  " <= "};

struct Comparison {
  Spelling Text;
  /// The type in which the operands are compared.
  QualType Type;
};

/// The predicate chooses the signedness, whichever builtin it is given to.
std::optional<Comparison> comparisonOf(const ASTContext &Context, StringRef Builtin,
                                       uint64_t Predicate) {
  if (Builtin.starts_with("fcmp")) {
    if (Predicate < 1 || Predicate > std::size(FloatPredicates))
      return std::nullopt;
    return Comparison{FloatPredicates[Predicate - 1],
                      Builtin == "fcmpf" ? Context.FloatTy : Context.DoubleTy};
  }
  if (Predicate < 32 || Predicate - 32 >= std::size(IntegerPredicates))
    return std::nullopt;
  bool IsSigned = Predicate < 34 ? Builtin.starts_with("s") : Predicate >= 38;
  return Comparison{{"", IntegerPredicates[Predicate - 32], ""},
                    Context.getIntTypeForBitwidth(Builtin.ends_with("l") ? 64 : 32, IsSigned)};
}

/// The text to put before and after an operand, so that it has that type and binds tightly.
std::pair<std::string, std::string> wrapping(const Checker &C, const Expr &Argument, QualType Type,
                                             bool MayStayInt) {
  const Expr &Operand = *Argument.IgnoreUnlessSpelledInSource();
  QualType Own = Operand.getType();
  bool InMacro = Operand.getBeginLoc().isMacroID() || Operand.getEndLoc().isMacroID();
  bool IsSameInteger = C.Meanings.widthOf(Own) &&
                       C.Meanings.widthOf(Own) == C.Meanings.widthOf(Type) &&
                       !Own->isEnumeralType() && !Operand.refersToBitField() &&
                       Own->isSignedIntegerType() == Type->isSignedIntegerType();
  // A small literal takes the other operand's type.
  const auto *Literal = dyn_cast<IntegerLiteral>(&Operand);
  bool IsSmall = MayStayInt && Literal && Own == C.Context.IntTy && Type->isIntegerType();
  if (!IsSameInteger && !IsSmall && !C.Context.hasSameUnqualifiedType(Own, Type)) {
    std::string Name = C.Meanings.widthOf(Type) == 64
                           ? (Type->isSignedIntegerType() ? "long long" : "unsigned long long")
                           : Type.getAsString();
    return {"static_cast<" + Name + ">(", ")"};
  }
  const Expr *Bare = Argument.IgnoreImplicit();
  if (isa<BinaryOperator, AbstractConditionalOperator, CXXOperatorCallExpr>(Bare) ||
      (InMacro && !isa<DeclRefExpr, ParenExpr>(Bare)))
    return {"(", ")"};
  return {};
}

} // namespace

void checkLegacyCompare(Checker &C) {
  C.forEachWritten([&](const Body &, const Expr &E) {
    StringRef Builtin = calleeName(E);
    if (!Builtin.consume_front("__builtin_amdgcn_") ||
        !llvm::is_contained({"uicmp", "uicmpl", "sicmp", "sicmpl", "fcmp", "fcmpf"}, Builtin))
      return;
    const auto &Call = cast<CallExpr>(E);
    Fix Remedy = C.fix();
    std::optional<uint64_t> Predicate =
        Call.getNumArgs() == 3 ? C.Meanings.constantOf(*Call.getArg(2)) : std::nullopt;
    // Under -ffast-math the builtin still tells NaN apart, and an operator may not.
    if (Builtin.starts_with("fcmp") &&
        Call.getFPFeaturesInEffect(C.Context.getLangOpts()).getNoHonorNaNs())
      Remedy.abandon();
    if (auto Plain = Predicate ? comparisonOf(C.Context, Builtin, *Predicate) : std::nullopt) {
      auto [Open, Close] = wrapping(C, *Call.getArg(0), Plain->Type, /*MayStayInt=*/false);
      auto [NextOpen, NextClose] = wrapping(C, *Call.getArg(1), Plain->Type, /*MayStayInt=*/true);
      Remedy.replaceAround(E.getSourceRange(), {Call.getArg(0), Call.getArg(1)},
                           {("wavefold::ballot(" + Plain->Text.Before + Open).str(),
                            (Close + Plain->Text.Between + NextOpen).str(),
                            (NextClose + Plain->Text.After + ").bits()").str()});
    }
    C.report(E.getExprLoc(), Builtin + " is deprecated; use wavefold::ballot()", Remedy);
  });
}

} // namespace wavefold

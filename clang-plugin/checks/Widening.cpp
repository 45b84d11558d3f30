#include "clang-plugin/checks/Widening.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr StringRef WideType = "unsigned long long";
constexpr unsigned MaxSteps = 256;

/// What a widened expression has in bits 32 to 63 on wave32.
enum class HighBits { Zero, Unknown };

class Widener {
public:
  Widener(Checker &C, const Body &In) : Result(C.fix()), C(C), Facts(C.Facts), In(In) {}

  /// Widens the whole mask expression around \p E, and what takes its value.
  void widenUse(const Expr &E) {
    const Expr *Root = &E;
    while (!isOneBit(*Root) && passesMaskOn(In.parent<Expr>(Root), *Root))
      Root = In.parent<Expr>(Root);
    if (Steps > MaxSteps || !Visited.insert(Root).second)
      return;

    HighBits High = widenOperands(*Root);
    if (isOneBit(*Root))
      return require(hidesItsType(*Root));
    const auto *Operator = In.parent<BinaryOperator>(Root);
    require(High == HighBits::Zero || (Operator && Operator->getOpcode() == BO_AndAssign));
    if (Operator && Operator->isAssignmentOp())
      widenTarget(*Operator);
    else if (const auto *Variable = In.owner<VarDecl>(Root))
      widenVariable(*Variable);
    else if (Operator && Operator->isEqualityOp())
      require(widenOperands(*(Operator->getLHS() == Root ? Operator->getRHS()
                                                         : Operator->getLHS())) == HighBits::Zero);
    else if (const auto *Call = In.parent<CallExpr>(Root); Call && Facts.widthOf(*Root) != 64)
      widenBitCount(*Call);
    else if (const auto *Test = In.parent<CastExpr>(Root))
      require(Test->getCastKind() == CK_IntegralToBoolean);
    else
      require(Facts.widthOf(*Root) == 64 || (Operator && Operator->getOpcode() == BO_GT &&
                                             Root->getType()->isUnsignedIntegerType() &&
                                             Facts.constantOf(*Operator->getRHS()) == 0u));
  }

  Fix Result;

private:
  void require(bool Condition) {
    if (!Condition)
      Result.abandon();
  }

  bool isOneBit(const Expr &E) const {
    const auto *And = dyn_cast<BinaryOperator>(&E);
    return And && And->getOpcode() == BO_And && Facts.constantOf(*And->getRHS()) == 1u;
  }

  /// Whether a 0 or 1 in this place works the same in any integer type.
  bool hidesItsType(const Expr &E) const {
    const Expr *Outer = In.wrapped(E);
    if (const auto *Variable = In.owner<VarDecl>(Outer))
      return !Variable->getType()->getContainedAutoType();
    const auto *Operator = In.parent<BinaryOperator>(Outer);
    return Outer->getType()->isBooleanType() ||
           (Operator && (Operator->isAssignmentOp() || Operator->isEqualityOp()));
  }

  bool passesMaskOn(const Expr *User, const Expr &Operand) const {
    if (!User || Facts.widthOf(*User) < 32)
      return false;
    if (const auto *Operator = dyn_cast<BinaryOperator>(User))
      return Operator->isBitwiseOp() ||
             ((Operator->isShiftOp() || Operator->getOpcode() == BO_Sub) &&
              Operator->getLHS() == &Operand);
    if (const auto *Unary = dyn_cast<UnaryOperator>(User))
      return Unary->getOpcode() == UO_Not || Unary->getOpcode() == UO_Minus;
    return isa<ParenExpr, CastExpr, ConditionalOperator, FullExpr>(User);
  }

  HighBits widenOperands(const Expr &Whole) {
    const Expr &E = *Whole.IgnoreParenImpCasts();
    if (++Steps > MaxSteps) {
      Result.abandon();
      return HighBits::Unknown;
    }
    bool IsWide = Facts.widthOf(E) == 64;
    if (std::optional<uint64_t> Value = Facts.constantOf(E)) {
      require(IsWide || *Value <= 1);
      return llvm::isUInt<32>(*Value) ? HighBits::Zero : HighBits::Unknown;
    }
    if (isBallot(E) && (IsWide || E.getType()->isRecordType()))
      return HighBits::Zero;
    if (isCallTo(E, {"__builtin_amdgcn_read_exec_lo"})) {
      Result.replace(E.getSourceRange(), "static_cast<" + WideType + ">(wavefold::active_mask())");
      return HighBits::Zero;
    }
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E)) {
      if (!IsWide)
        widenType(Cast->getTypeInfoAsWritten()->getTypeLoc(),
                  isa<CXXFunctionalCastExpr>(Cast) ? "static_cast<" + WideType + ">" : WideType);
      return widenOperands(*Cast->getSubExprAsWritten());
    }
    if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
      return widenOperands(*Operator);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
      return std::max(widenOperands(*Choice->getTrueExpr()),
                      widenOperands(*Choice->getFalseExpr()));
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary && passesMaskOn(Unary, E)) {
      widenOperands(*Unary->getSubExpr());
      return HighBits::Unknown;
    }
    const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(E));
    if (Variable && !IsWide) {
      widenVariable(*Variable);
      return HighBits::Zero;
    }
    require(IsWide);
    return Variable ? highBitsOf(*Variable) : HighBits::Unknown;
  }

  HighBits widenOperands(const BinaryOperator &Operator) {
    const Expr &Left = *Operator.getLHS(), &Right = *Operator.getRHS();
    if (Operator.getOpcode() == BO_Shl)
      return widenShiftedConstant(Operator);
    HighBits High = widenOperands(Left);
    switch (Operator.getOpcode()) {
    case BO_And:
      return std::min(High, widenOperands(Right));
    case BO_Or:
    case BO_Xor:
      return std::max(High, widenOperands(Right));
    case BO_Shr:
      require(High == HighBits::Zero && !Facts.isHalfWaveLane(Right) && !Facts.constantOf(Right) &&
              (Left.getType()->isUnsignedIntegerType() ||
               (In.user<Expr>(Operator) && isOneBit(*In.user<Expr>(Operator)))));
      return High;
    case BO_Sub: {
      // (1 << lane) - 1 cannot borrow from the high half.
      require(Facts.constantOf(Right) == 1u);
      const auto *Shift = dyn_cast<BinaryOperator>(Left.IgnoreParenImpCasts());
      return Shift && Shift->getOpcode() == BO_Shl && Facts.constantOf(*Shift->getLHS()) <= 2u
                 ? HighBits::Zero
                 : HighBits::Unknown;
    }
    default:
      Result.abandon();
      return HighBits::Unknown;
    }
  }

  HighBits widenShiftedConstant(const BinaryOperator &Shift) {
    const Expr &Left = *Shift.getLHS();
    std::optional<uint64_t> Value = Facts.constantOf(Left);
    require(Value && !Facts.isHalfWaveLane(*Shift.getRHS()));
    if (Value && Facts.widthOf(Left) != 64) {
      require(*Value <= 2 || *Value == UINT32_MAX);
      Result.replaceConstant(Left, *Value == UINT32_MAX ? "~0ull" : std::to_string(*Value) + "ull");
    }
    return Value == 1u ? HighBits::Zero : HighBits::Unknown;
  }

  /// For a variable that is already wide.
  HighBits highBitsOf(const VarDecl &Variable) {
    if (!Variable.isLocalVarDecl() || Variable.getType()->isReferenceType())
      return HighBits::Unknown;
    if (auto [Known, IsNew] = WideVariables.try_emplace(&Variable, HighBits::Zero); !IsNew)
      return Known->second;
    HighBits High = HighBits::Zero;
    for (const Definition &Change : C.Index.definitionsOf(Variable))
      if (Change.How != BO_AndAssign)
        High = std::max(High, Change.Value && isBitwise(Change.How) ? widenOperands(*Change.Value)
                                                                    : HighBits::Unknown);
    return WideVariables[&Variable] = High;
  }

  static bool isBitwise(BinaryOperatorKind Assignment) {
    return llvm::is_contained({BO_Assign, BO_AndAssign, BO_OrAssign, BO_XorAssign}, Assignment);
  }

  void widenTarget(const BinaryOperator &Assignment) {
    require(isBitwise(Assignment.getOpcode()));
    if (Facts.widthOf(*Assignment.getLHS()) == 64)
      return;
    const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(*Assignment.getLHS()));
    require(Variable && !In.parent<Expr>(&Assignment));
    if (Variable)
      widenVariable(*Variable);
  }

  void widenType(TypeLoc Written, const Twine &Text) {
    require(Facts.widthOf(Written.getType()) == 32 &&
            !Written.getType()->getAs<SubstTemplateTypeParmType>());
    Result.replace(Written.getSourceRange(), Text);
  }

  void widenVariable(const VarDecl &Variable) {
    if (Facts.widthOf(Variable.getType()) == 64 || !Visited.insert(&Variable).second)
      return;
    const auto *Statement = In.parent<DeclStmt>(&Variable);
    if (!Statement || !Statement->isSingleDecl() || !Variable.hasLocalStorage())
      return Result.abandon();
    if (Variable.getType()->getContainedAutoType())
      require(Facts.widthOf(Variable.getType()) == 32 && !Facts.constantOf(*Variable.getInit()));
    else
      widenType(Variable.getTypeSourceInfo()->getTypeLoc(), WideType);

    if (Variable.hasInit())
      widenUse(*Variable.getInit());
    ArrayRef<Reference> Uses = C.Index.referencesTo(Variable);
    if (Uses.size() > MaxSteps)
      return Result.abandon();
    for (const Reference &Use : Uses) {
      const auto *Assignment = In.parent<BinaryOperator>(Use.Where);
      if (Use.In == &In && Assignment && Assignment->isAssignmentOp())
        widenUse(*Assignment->getRHS());
      else if (Use.In == &In && In.wrapped(*Use.Where)->isPRValue())
        widenUse(*Use.Where);
      else
        Result.abandon();
    }
  }

  void widenBitCount(const CallExpr &Call) {
    if (isCallTo(Call, {"__clz", "__builtin_clz"})) {
      // Leading zeros keep their meaning only as 31 - clz or 32 - clz.
      const auto *Less = In.user<BinaryOperator>(Call);
      uint64_t From =
          Less && Less->getOpcode() == BO_Sub ? Facts.constantOf(*Less->getLHS()).value_or(0) : 0;
      if (From != 31 && From != 32)
        return Result.abandon();
      bool IsUnsigned = Less->getLHS()->IgnoreImpCasts()->getType()->isUnsignedIntegerType();
      Result.replace(Less->getLHS()->getSourceRange(), Twine(From + 32) + (IsUnsigned ? "u" : ""));
    } else {
      require(isCallTo(
          Call, {"__popc", "__ffs", "__builtin_popcount", "__builtin_ffs", "__builtin_ctz"}));
    }
    Result.replace(Call.getCallee()->getEndLoc(), calleeName(Call) + "ll");
  }

  Checker &C;
  const Values &Facts;
  const Body &In;
  llvm::DenseSet<Body::Node> Visited;
  llvm::DenseMap<const VarDecl *, HighBits> WideVariables;
  unsigned Steps = 0;
};

} // namespace

Fix widen(Checker &C, const Body &In, const Expr &E) {
  Widener Plan(C, In);
  Plan.widenUse(E);
  // Code that counts in groups of 32 needs more than a wider mask.
  if (!Plan.Result.edits().empty() && (C.Waves.worksInHalfWaves(In) || C.hasHiddenText(In)))
    Plan.Result.abandon();
  return Plan.Result;
}

} // namespace wavefold

#include "clang-plugin/checks/Widening.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr StringRef WideType = "unsigned long long";

/// What a widened expression has in bits 32 to 63 on wave32.
enum class HighBits { Zero, Unknown };

class Widener {
public:
  Widener(Checker &C, const Body &In) : Result(C.fix()), C(C), Facts(C.Meanings), In(In) {}

  /// Widens the whole mask expression around \p E, and what takes its value.
  void widenUse(const Expr &E) {
    const Expr *Root = &E;
    for (unsigned Depth = 0; !isOneBit(*Root) && passesMaskOn(In.parent<Expr>(Root), *Root);
         ++Depth) {
      if (Depth > MaxSteps)
        return Result.abandon();
      Root = In.parent<Expr>(Root);
    }
    if (Result.isAbandoned() || !Visited.insert(Root).second)
      return;

    HighBits High = widenOperands(*Root);
    if (isOneBit(*Root))
      return require(hidesItsType(*Root));
    const auto *Operator = In.parent<BinaryOperator>(Root);
    require(High == HighBits::Zero || (Operator && clearsHighBits(*Operator)));
    if (Operator && Operator->isAssignmentOp())
      widenTarget(*Operator);
    else if (const auto *Variable = In.owner<VarDecl>(Root))
      widenVariable(*Variable);
    else if (Operator && Operator->isEqualityOp())
      require(widenOperands(*(Operator->getLHS() == Root ? Operator->getRHS()
                                                         : Operator->getLHS())) == HighBits::Zero);
    else if (const auto *Call = In.parent<CallExpr>(Root); Call && Facts.widthOf(*Root) != 64)
      widenArgument(*Call, *Root);
    else if (const auto *Test = In.parent<CastExpr>(Root))
      require(Test->getCastKind() == CK_IntegralToBoolean);
    else if (Facts.widthOf(*Root) == 64)
      // An operand that becomes unsigned would make `offset < mask` unsigned too.
      require(Root->getType()->isUnsignedIntegerType() || In.parent<CallExpr>(Root) ||
              In.parent<ReturnStmt>(Root));
    else
      require(Operator && Operator->getOpcode() == BO_GT &&
              Root->getType()->isUnsignedIntegerType() &&
              Facts.constantOf(*Operator->getRHS()) == 0u);
  }

  Fix Result;

private:
  void require(bool Condition) {
    if (!Condition)
      Result.abandon();
  }

  /// Whether this is `x &= ...` for an x that has no high bits on wave32.
  bool clearsHighBits(const BinaryOperator &Operator) {
    const auto *Target = dyn_cast_if_present<VarDecl>(namedDecl(*Operator.getLHS()));
    return Operator.getOpcode() == BO_AndAssign && Target &&
           (Facts.widthOf(Target->getType()) == 32 || highBitsOf(*Target) == HighBits::Zero);
  }

  bool is31Or32(const Expr &E) const {
    std::optional<uint64_t> Value = Facts.constantOf(E);
    return Value == 31u || Value == 32u;
  }

  /// A 32-bit shift takes its amount modulo 32 on the GPU, so `1u << threadIdx.x` works on wave32
  /// and would not in 64 bits. An amount that stops at 32 would still miss the high lanes.
  void requireLaneAmount(const Expr &Amount) {
    require(++Steps <= MaxSteps);
    const Expr &E = Facts.strip(Amount), &Value = Facts.resolve(E);
    if (Result.isAbandoned() || !Amounts.insert(&E).second)
      return;
    require(!Facts.threadAxis(Value) && !is31Or32(E));
    if (std::optional<Split> Part = Facts.asSplit(Value))
      return require(Part->IsRemainder && Part->Width == 64);
    if (const auto *Operator = dyn_cast<BinaryOperator>(&Value)) {
      // The 31 in `31 - __clz(mask)` changes with the mask.
      if (!isCallTo(Facts.strip(*Operator->getRHS()), {"__clz", "__builtin_clz"}))
        requireLaneAmount(*Operator->getLHS());
      return requireLaneAmount(*Operator->getRHS());
    }
    const ValueDecl *Variable = namedDecl(Value);
    if (!Variable || !Amounts.insert(Variable).second)
      return;
    for (const Definition &Change : C.Index.definitionsOf(*Variable).take_front(MaxSteps))
      if (Change.Value)
        requireLaneAmount(*Change.Value);
    for (const Reference &Use : C.Index.referencesTo(*Variable).take_front(MaxSteps))
      if (const auto *Test = Use.In->user<BinaryOperator>(*Use.Where);
          Test && Test->isComparisonOp())
        require(!is31Or32(*Test->getLHS()) && !is31Or32(*Test->getRHS()));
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
    require(++Steps <= MaxSteps);
    if (Result.isAbandoned())
      return HighBits::Unknown;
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
      requireLaneAmount(Right);
      require(High == HighBits::Zero && !Facts.constantOf(Right) &&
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
    require(Value.has_value());
    requireLaneAmount(*Shift.getRHS());
    if (Value && Facts.widthOf(Left) != 64) {
      require((*Value == 1 || *Value == 2 || *Value == UINT32_MAX) && C.isPlainConstant(Left));
      Result.replaceConstant(Left, *Value == UINT32_MAX ? "~0ull" : std::to_string(*Value) + "ull");
    }
    return Value == 1u ? HighBits::Zero : HighBits::Unknown;
  }

  /// For a variable that is already wide.
  HighBits highBitsOf(const VarDecl &Variable) {
    if (!Variable.isLocalVarDecl() || Variable.getType()->isReferenceType())
      return HighBits::Unknown;
    // A definition in terms of the variable itself adds no high bits.
    if (!Defining.insert(&Variable).second)
      return HighBits::Zero;
    size_t Edits = Result.edits().size();
    HighBits High = HighBits::Zero;
    for (const Definition &Change : C.Index.definitionsOf(Variable))
      if (Change.How != BO_AndAssign)
        High = std::max(High, Change.Value && isBitwise(Change.How) ? widenOperands(*Change.Value)
                                                                    : HighBits::Unknown);
    Defining.erase(&Variable);
    // Its other uses would see the high bits that an edit adds.
    require(High == HighBits::Zero || Result.edits().size() == Edits);
    return High;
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
    Result.replaceType(Written, Text);
  }

  void widenVariable(const VarDecl &Variable) {
    if (Facts.widthOf(Variable.getType()) == 64 || !Visited.insert(&Variable).second)
      return;
    const auto *Statement = In.parent<DeclStmt>(&Variable);
    if (!Statement || !Statement->isSingleDecl() || !Variable.hasLocalStorage() ||
        C.Macros.dropsName(Variable.getIdentifier(), In.Function->getSourceRange()))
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

  void widenArgument(const CallExpr &Call, const Expr &Argument) {
    if (std::optional<WaveCall> Sync = asWaveCall(Call); Sync && Sync->Mask == &Argument)
      return require(Sync->hasNarrowMask());
    if (isCallTo(Call, {"__clz", "__builtin_clz"})) {
      // Leading zeros keep their meaning only as 31 - clz or 32 - clz.
      const auto *Less = In.user<BinaryOperator>(Call);
      const auto *From = Less && Less->getOpcode() == BO_Sub
                             ? dyn_cast<IntegerLiteral>(Less->getLHS()->IgnoreParenImpCasts())
                             : nullptr;
      if (!From || !is31Or32(*From) || Facts.widthOf(*From) != 32 ||
          !C.isPlainConstant(*Less->getLHS()))
        return Result.abandon();
      Result.replace(From->getSourceRange(),
                     Twine(From->getValue().getZExtValue() + 32) +
                         (From->getType()->isUnsignedIntegerType() ? "u" : ""));
    } else {
      require(isCallTo(
          Call, {"__popc", "__ffs", "__builtin_popcount", "__builtin_ffs", "__builtin_ctz"}));
    }
    Result.replace(Call.getCallee()->IgnoreParenImpCasts()->getEndLoc(), calleeName(Call) + "ll");
  }

  Checker &C;
  const Values &Facts;
  const Body &In;
  llvm::DenseSet<Body::Node> Visited, Amounts;
  llvm::SmallPtrSet<const VarDecl *, 4> Defining;
  unsigned Steps = 0;
};

} // namespace

Fix widen(Checker &C, const Body &In, const Expr &E) {
  Widener Plan(C, In);
  Plan.widenUse(E);
  // Code that counts in groups of 32 needs more than a wider mask.
  if (!Plan.Result.edits().empty() &&
      (C.ReachingWaves.worksInHalfWaves(In) || C.AssumedGroups.of(In).Of32 || C.hasHiddenText(In)))
    Plan.Result.abandon();
  return Plan.Result;
}

} // namespace wavefold

#include "clang-plugin/analysis/Values.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxHops = 16, MaxChain = 64;

const Expr *soleReturn(const FunctionDecl *Function) {
  const auto *Block = dyn_cast_if_present<CompoundStmt>(Function ? Function->getBody() : nullptr);
  const auto *Return =
      Block && Block->size() == 1 ? dyn_cast<ReturnStmt>(Block->body_front()) : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

static bool isWarpSizeVariable(const ValueDecl *D) {
  return nameOf(D) == "warpSize" && D->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

unsigned Values::widthOf(QualType Type) const {
  return !Type.isNull() && Type->isIntegerType() ? Context.getIntWidth(Type) : 0;
}

const Expr &Values::strip(const Expr &E) const {
  for (const Expr *Outer = E.IgnoreParens();;) {
    const Expr *Inner = nullptr;
    if (const auto *Cast = dyn_cast<CastExpr>(Outer)) {
      if (widthOf(*Cast) >= 32 || Cast->getCastKind() == CK_NoOp ||
          Cast->getCastKind() == CK_LValueToRValue)
        Inner = Cast->getSubExpr();
    } else if (const auto *Full = dyn_cast<FullExpr>(Outer)) {
      Inner = Full->getSubExpr();
    } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Outer)) {
      Inner = Default->getExpr();
    } else if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Outer)) {
      Inner = Temporary->getSubExpr();
    } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(Outer)) {
      Inner = Opaque->getSourceExpr();
    } else if (const auto *Property = dyn_cast<PseudoObjectExpr>(Outer)) {
      Inner = Property->getSyntacticForm();
    } else if (const auto *List = dyn_cast<InitListExpr>(Outer)) {
      Inner = List->getNumInits() == 1 && widthOf(*List) >= 32 ? List->getInit(0) : nullptr;
    } else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Outer)) {
      if (isa_and_present<CXXConversionDecl>(Call->getMethodDecl()))
        Inner = Call->getImplicitObjectArgument();
    }
    if (!Inner)
      return *Outer;
    Outer = Inner->IgnoreParens();
  }
}

const Expr *Values::soleValue(const Expr &E) const {
  if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    bool Known = isInHeader(Callee) || nameOf(Callee).starts_with("__");
    return Known || Call->getNumArgs() ? nullptr : soleReturn(Callee);
  }
  const auto *Variable = dyn_cast_if_present<VarDecl>(namedDecl(E));
  if (!Variable || isa<ParmVarDecl>(Variable) || isWarpSizeVariable(Variable) || !widthOf(E))
    return nullptr;
  bool Fixed = Variable->getType().isConstQualified() ||
               (Variable->hasLocalStorage() && Index.definitionsOf(*Variable).size() == 1);
  return Fixed ? Variable->getAnyInitializer() : nullptr;
}

const Expr &Values::resolve(const Expr &E) const {
  const Expr *Value = &strip(E);
  for (unsigned Hop = 0; Hop < MaxHops; ++Hop) {
    const Expr *Next = soleValue(*Value);
    if (!Next)
      break;
    Value = &strip(*Next);
  }
  return *Value;
}

bool Values::anyPart(const Expr &E, llvm::function_ref<bool(const Expr &)> Test) const {
  SmallVector<const Expr *> Parts = {&E};
  for (size_t Next = 0; Next < Parts.size() && Next < MaxSteps; ++Next) {
    const Expr &Part = *Parts[Next];
    if (Test(Part))
      return true;
    if (const Expr *Value = soleValue(Part))
      Parts.push_back(Value);
    for (const Stmt *Child : Part.children())
      if (const auto *Operand = dyn_cast_if_present<Expr>(Child))
        Parts.push_back(Operand);
  }
  return false;
}

/// Clang's evaluator walks the whole of a chain such as a | b | c, to fail at its start.
static bool isLongChain(const Expr &E) {
  const auto *Operator = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
  for (unsigned Length = 0; Operator && Length < MaxChain; ++Length)
    Operator = dyn_cast<BinaryOperator>(Operator->getLHS()->IgnoreParenImpCasts());
  return Operator;
}

std::optional<uint64_t> Values::constantOf(const Expr &E) const {
  unsigned Width = widthOf(E);
  if (!Width || Width > 64)
    return std::nullopt;
  // A variable that is not const still has a constant value, if nothing changes it.
  for (const Expr *Form : {&E, soleValue(strip(E))}) {
    Expr::EvalResult Result;
    if (Form && !Form->isValueDependent() && !isLongChain(*Form) &&
        Form->EvaluateAsInt(Result, Context))
      return Result.Val.getInt().extOrTrunc(Width).getZExtValue();
  }
  return isWaveSize(E) ? std::optional<uint64_t>(WaveSize) : std::nullopt;
}

bool Values::isWaveSize(const Expr &E) const {
  const Expr &Value = resolve(E);
  if (const auto *Literal = dyn_cast<IntegerLiteral>(&Value)) {
    if (Literal->getValue() != WaveSize || !Literal->getLocation().isMacroID())
      return false;
    const SourceManager &Sources = Context.getSourceManager();
    SourceLocation Where = Literal->getLocation();
    while (Sources.isMacroArgExpansion(Where))
      Where = Sources.getImmediateSpellingLoc(Where);
    StringRef Macro = Where.isMacroID()
                          ? Lexer::getImmediateMacroName(Where, Sources, Context.getLangOpts())
                          : "";
    return Macro.starts_with("__AMDGCN_WAVEFRONT_SIZE") || Macro == "WAVEFOLD_WAVE_SIZE";
  }
  return isWarpSizeVariable(namedDecl(Value)) || isHeaderCall(Value, {"wave_size"}) ||
         isCallTo(Value, {"__builtin_amdgcn_wavefrontsize"});
}

bool Values::isNamedWaveSize(const Expr &E) const {
  const Expr &Source = resolve(E);
  return namesWaveSize(nameOf(namedDecl(strip(E)))) || namesWaveSize(nameOf(namedDecl(Source))) ||
         namesWaveSize(calleeName(Source));
}

bool Values::isOwnLane(const Expr &E) const {
  auto CountsAll = [&](const Expr &Call) {
    return constantOf(*cast<CallExpr>(Call).getArg(0)) == UINT32_MAX;
  };
  if (!isMbcntHigh(E))
    return isCallTo(E, {"__lane_id", "__ockl_lane_u32"}) || isHeaderCall(E, {"lane_id"});
  const Expr &Low = resolve(*cast<CallExpr>(E).getArg(1));
  return isMbcntLow(Low) && CountsAll(E) && CountsAll(Low) &&
         constantOf(*cast<CallExpr>(Low).getArg(1)) == 0u;
}

std::optional<unsigned> Values::threadAxis(const Expr &E) const {
  const Expr &Value = resolve(E);
  if (isCallTo(Value, {"__ockl_get_local_id"}) && hasArguments(Value, 1))
    return constantOf(*cast<CallExpr>(Value).getArg(0));

  StringRef Axis = calleeName(Value);
  auto IsThreadIdx = [&](const Expr *Base) {
    return nameOf(namedDecl(strip(*Base))) == "threadIdx";
  };
  if (const auto *Member = dyn_cast<MemberExpr>(&Value); Member && IsThreadIdx(Member->getBase()))
    Axis = nameOf(Member->getMemberDecl());
  else if (const auto *Property = dyn_cast<MSPropertyRefExpr>(&Value);
           Property && IsThreadIdx(Property->getBaseExpr()))
    Axis = nameOf(Property->getPropertyDecl());
  else if (!Axis.consume_front("__builtin_amdgcn_workitem_id_"))
    return std::nullopt;
  size_t Position = Axis.size() == 1 ? StringRef("xyz").find(Axis) : StringRef::npos;
  return Position == StringRef::npos ? std::nullopt : std::optional<unsigned>(Position);
}

bool Values::readsAxis(const Expr &E, unsigned Axis) const {
  SmallVector<const Expr *> Parts = {&E};
  for (unsigned Step = 0; Step < MaxSteps && !Parts.empty(); ++Step) {
    const Expr &Part = resolve(*Parts.pop_back_val());
    if (threadAxis(Part) == Axis)
      return true;
    if (const auto *Operator = dyn_cast<BinaryOperator>(&Part))
      Parts.append({Operator->getLHS(), Operator->getRHS()});
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Part))
      Parts.append({Element->getBase()->IgnoreImpCasts(), Element->getIdx()});
    // HIP 5 overloads the product of two coordinates.
    else if (const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&Part))
      llvm::append_range(Parts, Overloaded->arguments());
  }
  return false;
}

std::optional<Split> Values::asSplit(const Expr &E) const {
  const auto *Operator = dyn_cast<BinaryOperator>(&E);
  if (!Operator)
    return std::nullopt;
  const Expr *Left = Operator->getLHS(), *Right = Operator->getRHS();
  switch (Operator->getOpcode()) {
  case BO_Rem:
  case BO_Div:
    if (std::optional<uint64_t> Width = constantOf(*Right))
      return Split{Left, *Width, Operator->getOpcode() == BO_Rem, isWaveSize(*Right)};
    break;
  case BO_Shr:
    if (std::optional<uint64_t> Bits = constantOf(*Right); Bits && *Bits < 64)
      return Split{Left, uint64_t(1) << *Bits, false, false};
    break;
  case BO_And:
    for (auto [Value, Mask] : {std::pair(Left, Right), {Right, Left}}) {
      const auto *Less = dyn_cast<BinaryOperator>(&resolve(*Mask));
      if (Less && Less->getOpcode() == BO_Sub && isWaveSize(*Less->getLHS()) &&
          constantOf(*Less->getRHS()) == 1u)
        return Split{Value, WaveSize, true, true};
      if (std::optional<uint64_t> Bits = constantOf(*Mask); Bits && llvm::isMask_64(*Bits))
        return Split{Value, *Bits + 1, true, false};
    }
    break;
  default:
    break;
  }
  return std::nullopt;
}

/// One question about a value that may have several definitions.
class Values::Search {
public:
  explicit Search(const Values &Facts) : Facts(Facts) {}

  bool isMask(const Expr &Whole) {
    const Expr *E = Whole.IgnoreParens();
    if (++Steps > MaxSteps || (Facts.widthOf(*E) != 64 && !E->getType()->isRecordType()))
      return false;
    E = &Facts.strip(*E);
    if (Facts.widthOf(*E) != 64 || narrowsOnTheWay(Whole, *E))
      return E->getType()->isRecordType() && isBallot(*E);
    if (isBallot(*E) || isCallTo(*E, {"__lanemask_gt"}))
      return true;
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return Unary->getOpcode() == UO_Not && isMask(*Unary->getSubExpr());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return isMask(*Choice->getTrueExpr()) || isMask(*Choice->getFalseExpr());
    if (const auto *Operator = dyn_cast<BinaryOperator>(E)) {
      const Expr &Left = *Operator->getLHS(), &Right = *Operator->getRHS();
      BinaryOperatorKind How = Operator->getOpcode();
      if (How == BO_Shl)
        return Facts.constantOf(Left) ? isLane(Right) : isMask(Left);
      if (How == BO_Sub)
        return Facts.constantOf(Right) == 1u && isMask(Left);
      if (How == BO_And && (keepsLowLanes(Left) || keepsLowLanes(Right)))
        return false;
      return Operator->isBitwiseOp() && (isMask(Left) || isMask(Right));
    }
    // After `mask >>= n` or `mask &= 0xffff`, the lanes that matter are in the low half.
    auto Selects = [&](const Definition &Change) {
      return Change.How == BO_ShrAssign ||
             (Change.How == BO_AndAssign && keepsLowLanes(*Change.Value));
    };
    llvm::SaveAndRestore Outer(InCallee);
    ArrayRef<Definition> Changes = definitions(*E);
    return llvm::any_of(
               Changes,
               [&](const Definition &Change) { return Change.Value && isMask(*Change.Value); }) &&
           llvm::none_of(Changes, Selects);
  }

  bool isLane(const Expr &Whole) {
    if (++Steps > MaxSteps)
      return false;
    const Expr &E = Facts.strip(Whole);
    if (isMbcntHigh(E) || isCallTo(E, {"__lane_id", "__ockl_lane_u32", "__ockl_activelane_u32"}) ||
        isHeaderCall(E, {"lane_id", "rank", "first", "last"}))
      return true;
    if (isCallTo(E, {"__ffsll", "__builtin_ffsll", "__builtin_ffsl", "__builtin_ctzll",
                     "__builtin_ctzl"}))
      return hasArguments(E, 1) && isMask(*cast<CallExpr>(E).getArg(0));
    if (std::optional<Split> Part = Facts.asSplit(E))
      return Part->IsRemainder && Part->Width == 64 &&
             (Part->FollowsWaveSize || Facts.readsAxis(*Part->Index, 0) || isLane(*Part->Index));
    if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
      return Operator->isAdditiveOp() && Facts.constantOf(*Operator->getRHS()) == 1u &&
             isLane(*Operator->getLHS());

    llvm::SaveAndRestore Outer(InCallee);
    ArrayRef<Definition> Changes = definitions(E);
    auto IsLane = [&](const Definition &Change) {
      return Change.Value && Change.How == BO_Assign && isLane(*Change.Value);
    };
    if (isa_and_present<ParmVarDecl>(namedDecl(E)))
      return llvm::any_of(Changes, IsLane) && llvm::all_of(Changes, [](const Definition &Change) {
               return Change.How == BO_Assign;
             });
    // An assignment such as `lane &= 31` may come before every use.
    bool Found = false;
    for (const Definition &Change : Changes) {
      if (IsLane(Change))
        Found = true;
      else if (!Change.Value || Change.How != BO_Assign || !Facts.constantOf(*Change.Value))
        return false;
    }
    return Found;
  }

private:
  /// Whether a cast between \p Outer and its operand \p Inner has already cut the value.
  bool narrowsOnTheWay(const Expr &Outer, const Expr &Inner) const {
    for (const auto *Cast = dyn_cast<CastExpr>(Outer.IgnoreParens()); Cast && Cast != &Inner;
         Cast = dyn_cast<CastExpr>(Cast->getSubExpr()->IgnoreParens()))
      if (Facts.widthOf(*Cast) == 32)
        return true;
    return false;
  }

  bool keepsLowLanes(const Expr &E) const {
    std::optional<uint64_t> Bits = Facts.constantOf(E);
    return Bits && llvm::isUInt<32>(*Bits);
  }

  /// Those of the variable that \p E names or the function that it calls. Inside a callee, other
  /// callers' arguments say nothing about this call.
  ArrayRef<Definition> definitions(const Expr &E) {
    const ValueDecl *D = namedDecl(E);
    if (const auto *Call = dyn_cast<CallExpr>(&E)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (!Callee || !Callee->hasAttr<CUDADeviceAttr>())
        return {};
      Facts.Index.readLibraryFunction(*Callee);
      InCallee = true;
      D = Callee;
    }
    if (!D || (InCallee && isa<ParmVarDecl>(D)) || !Seen.insert(&E).second)
      return {};
    return Facts.Index.definitionsOf(*D).take_front(MaxSteps);
  }

  const Values &Facts;
  llvm::SmallPtrSet<const Expr *, 8> Seen;
  unsigned Steps = 0;
  bool InCallee = false;
};

bool Values::isMask(const Expr &E) const { return Search(*this).isMask(E); }
bool Values::isLane(const Expr &E) const { return Search(*this).isLane(E); }

bool Values::groupsThreadsBy32(const Expr &E) const {
  std::optional<Split> Part = asSplit(resolve(E));
  return Part && Part->Width == 32 && (readsAxis(*Part->Index, 0) || isLane(*Part->Index));
}

} // namespace wavefold

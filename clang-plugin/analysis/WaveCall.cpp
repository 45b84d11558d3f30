#include "clang-plugin/analysis/WaveCall.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxWrappers = 4;

bool WaveCall::usesMask() const {
  const FunctionDecl *Defined = Call->getDirectCallee()->getDefinition();
  return Mask &&
         (!Defined || (Defined->getNumParams() && Defined->getParamDecl(0)->isReferenced()));
}

bool WaveCall::hasNarrowMask() const {
  const FunctionDecl *Pattern = Call->getDirectCallee()->getTemplateInstantiationPattern();
  return Mask && Pattern && Pattern->getParamDecl(0)->getType()->isTemplateTypeParmType() &&
         Pattern->getParamDecl(0)->isReferenced() && Mask->getType()->isIntegerType() &&
         Pattern->getASTContext().getIntWidth(Mask->getType()) < 64;
}

std::optional<WaveCall> asWaveCall(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  StringRef Name = calleeName(E);
  if (!Name.consume_front("__") || !Call->getDirectCallee())
    return std::nullopt;
  bool HasMask = Name.consume_back("_sync") || Name == "syncwarp";
  auto Kind = llvm::StringSwitch<std::optional<WaveCall::Operation>>(Name)
                  .Case("shfl", WaveCall::ReadLane)
                  .Case("builtin_amdgcn_readlane", WaveCall::ReadLane)
                  .Case("shfl_up", WaveCall::Up)
                  .Case("shfl_down", WaveCall::Down)
                  .Case("shfl_xor", WaveCall::Xor)
                  .Case("any", WaveCall::Vote)
                  .Case("all", WaveCall::Vote)
                  .StartsWith("reduce_", WaveCall::Vote)
                  .StartsWith("ballot", WaveCall::Ballot)
                  .StartsWith("match_", WaveCall::Ballot)
                  .Case("syncwarp", WaveCall::Barrier)
                  .Default(std::nullopt);
  if (!Kind)
    return std::nullopt;
  auto Argument = [&](unsigned Position) {
    return Position < Call->getNumArgs() ? Call->getArg(Position) : nullptr;
  };
  WaveCall Found{*Kind, Call, HasMask ? Argument(0) : nullptr, Argument(HasMask)};
  if (!Found.isShuffle())
    return Found;
  Found.Lane = Argument(HasMask + 1);
  Found.Width = Argument(HasMask + 2);
  return Found.Lane ? std::optional(Found) : std::nullopt;
}

static std::optional<WaveCall> throughWrappers(const Values &Facts, const Expr &E, unsigned Depth);

/// The shuffle that \p Function returns, if a parameter gives its lane.
static std::optional<WaveCall> wrappedBy(const Values &Facts, const FunctionDecl *Function,
                                         unsigned Depth) {
  const Expr *Returned =
      Depth < MaxWrappers && !isInHeader(Function) ? soleReturn(Function) : nullptr;
  std::optional<WaveCall> Inner =
      Returned ? throughWrappers(Facts, Facts.strip(*Returned), Depth + 1) : std::nullopt;
  return Inner && Inner->Lane && isa_and_present<ParmVarDecl>(namedDecl(Facts.strip(*Inner->Lane)))
             ? Inner
             : std::nullopt;
}

static std::optional<WaveCall> throughWrappers(const Values &Facts, const Expr &E, unsigned Depth) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || isa<CXXOperatorCallExpr>(Call))
    return std::nullopt;
  if (std::optional<WaveCall> Direct = asWaveCall(E))
    return Direct;
  std::optional<WaveCall> Found = wrappedBy(Facts, Call->getDirectCallee(), Depth);
  if (!Found)
    return std::nullopt;
  Found->Call = Call;
  Found->Mask = nullptr;
  for (const Expr **Operand : {&Found->Value, &Found->Lane, &Found->Width}) {
    const auto *Parameter =
        *Operand ? dyn_cast_if_present<ParmVarDecl>(namedDecl(Facts.strip(**Operand))) : nullptr;
    if (Parameter && Parameter->getFunctionScopeIndex() < Call->getNumArgs())
      *Operand = Call->getArg(Parameter->getFunctionScopeIndex());
  }
  return Found;
}

std::optional<WaveCall> asUsersWaveCall(const Values &Facts, const Body &In, const Expr &E) {
  std::optional<WaveCall> Found = throughWrappers(Facts, E, 0);
  bool IsInside = Found && (isHipsName(nameOf(In.Function)) || wrappedBy(Facts, In.Function, 0));
  return IsInside ? std::nullopt : Found;
}

} // namespace wavefold

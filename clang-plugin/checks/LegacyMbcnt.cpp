// mbcnt_hi(~0u, mbcnt_lo(~0u, 0))  -->  wavefold::lane_id()
// mbcnt_hi(m >> 32, mbcnt_lo(m, base))  -->  wavefold::rank(wavefold::lane_mask(m), base)
#include "clang-plugin/checks/Checker.h"

using namespace clang;

namespace wavefold {

static bool isAllOnes(const Values &Facts, const Expr &E) {
  std::optional<uint64_t> Value = Facts.constantOf(E);
  return Value && Facts.widthOf(E) >= 32 && uint32_t(*Value) == UINT32_MAX;
}

/// The 64-bit variable whose two halves these are.
static const Expr *splitVariable(const Values &Facts, const Expr &LowHalf, const Expr &HighHalf) {
  const Expr *Low = &Facts.strip(LowHalf);
  if (std::optional<Split> Part = Facts.asSplit(*Low);
      Part && Part->IsRemainder && Part->Width == 1ULL << 32)
    Low = &Facts.strip(*Part->Index);
  const auto *Shift = dyn_cast<BinaryOperator>(&Facts.strip(HighHalf));
  if (!Shift || Shift->getOpcode() != BO_Shr || Facts.constantOf(*Shift->getRHS()) != 32u)
    return nullptr;
  const Expr &High = *Shift->getLHS()->IgnoreParenImpCasts();
  return isa<DeclRefExpr>(Low) && isa<DeclRefExpr>(High) && namedDecl(*Low) == namedDecl(High) &&
                 Facts.widthOf(*Low) == 64 && !Low->getType().isVolatileQualified()
             ? Low
             : nullptr;
}

static Fix replacePair(const Checker &C, const CallExpr &High, const CallExpr &Low) {
  const Values &Facts = C.Meanings;
  const Expr &LowMask = *Low.getArg(0), &HighMask = *High.getArg(0), *Base = Low.getArg(1);
  bool HasBase = Facts.constantOf(*Base) != 0u;
  SmallVector<const Expr *, 2> Kept;
  SmallVector<std::string, 3> Texts;
  if (isAllOnes(Facts, LowMask) && isAllOnes(Facts, HighMask)) {
    Texts = {HasBase ? "wavefold::rank(wavefold::lane_mask::full()" : "wavefold::lane_id("};
  } else if (isCallTo(Facts.strip(LowMask), {"__builtin_amdgcn_read_exec_lo"}) &&
             isCallTo(Facts.strip(HighMask), {"__builtin_amdgcn_read_exec_hi"})) {
    Texts = {"wavefold::rank(wavefold::active_mask()"};
  } else if (const Expr *Mask = splitVariable(Facts, LowMask, HighMask)) {
    Kept = {Mask};
    Texts = {"wavefold::rank(wavefold::lane_mask(", ")"};
  } else {
    return C.fix();
  }
  if (HasBase) {
    Kept.push_back(Base);
    Texts.back() += ", ";
    Texts.emplace_back();
  }
  Texts.back() += ")";
  return C.fix().replaceAround(High.getSourceRange(), Kept, Texts);
}

void checkLegacyMbcnt(Checker &C) {
  C.forEachWritten([&](const Body &, const Expr &E) {
    if (!isMbcntHigh(E))
      return;
    const auto &High = cast<CallExpr>(E);
    const Expr &Low = C.Meanings.strip(*High.getArg(1));
    const ValueDecl *Variable = namedDecl(Low);
    if (!isMbcntLow(Low) &&
        !(Variable && llvm::any_of(C.Index.definitionsOf(*Variable), [&](const Definition &Change) {
            return Change.Value && isMbcntLow(C.Meanings.strip(*Change.Value));
          })))
      return;
    C.report(E.getExprLoc(),
             Twine("this pair of mbcnt calls is wavefold::") +
                 (isAllOnes(C.Meanings, *High.getArg(0)) ? "lane_id()" : "rank()") +
                 ", written by hand",
             Variable ? C.fix() : replacePair(C, High, cast<CallExpr>(Low)));
  });
}

} // namespace wavefold

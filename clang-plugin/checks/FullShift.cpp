// 1ull << (lane + 1)  -->  1ull << lane << 1
#include "clang-plugin/checks/Checker.h"

using namespace clang;

namespace wavefold {

/// Whether the amount reaches \p Bits in some lane, and stays below that in the others.
static bool reachesWidth(Checker &C, const Body &In, const BinaryOperator &Shift, unsigned Bits) {
  const Expr &Amount = *Shift.getRHS();
  // Clang warns of a constant itself, but warpSize is none since ROCm 7.
  if (Amount.isEvaluatable(C.Context))
    return false;
  Numbers By = C.Numbers.numbersOf(Amount);
  if (!By.has(Bits))
    return false;
  if (By.From == Numbers::Uniform)
    return C.Meanings.isWaveSize(Amount) && C.PresentThreads.runs(In, Shift);
  if (By.From == Numbers::FromThread)
    return By.lieIn(0, Bits) && !C.GuardsAround.around(In, Shift) &&
           C.PresentThreads.runs(In, Shift);
  Threads Present = C.PresentThreads.threadsAt(In, Shift);
  Numbers Met;
  for (unsigned X : llvm::seq(MaxBlockThreads))
    if (Present[X])
      Met.All.push_back(By.All[X]);
  return Met.has(Bits) && Met.lieIn(0, Bits);
}

static Fix shiftTwice(const Checker &C, const BinaryOperator &Shift, unsigned Bits) {
  const auto *Amount = dyn_cast<ParenExpr>(Shift.getRHS()->IgnoreImpCasts());
  const auto *Sum = Amount ? dyn_cast<BinaryOperator>(Amount->getSubExpr()) : nullptr;
  Fix Remedy = C.fix();
  if (!Sum || !Shift.isShiftOp() ||
      (Shift.getOpcode() == BO_Shl && !Shift.getType()->isUnsignedIntegerType()))
    return Remedy;
  auto Is = [&](const Expr *E, unsigned Value) {
    return C.Meanings.constantOf(*E) == Value && C.isPlainConstant(*E);
  };
  std::string Again = (" " + Shift.getOpcodeStr() + " 1").str();
  const Expr *Left = Sum->getLHS(), *Right = Sum->getRHS();
  if (Sum->getOpcode() == BO_Sub && Is(Left, Bits))
    return Remedy.replaceAround(Amount->getSourceRange(), Right,
                                {"(" + std::to_string(Bits - 1) + " - ", ")" + Again});
  if (Sum->getOpcode() != BO_Add || (!Is(Left, 1) && !Is(Right, 1)))
    return Remedy;
  const Expr *Lane = Is(Right, 1) ? Left : Right;
  // With a lane of -1 the sum is a right amount, and its part is not.
  if (!C.Numbers.numbersOf(*Lane).lieIn(0, MaxBlockThreads))
    return Remedy;
  bool IsBare = !isa<BinaryOperator>(Lane->IgnoreImpCasts());
  return Remedy.replaceAround(Amount->getSourceRange(), Lane,
                              {IsBare ? "" : "(", (IsBare ? "" : ")") + Again});
}

void checkFullShift(Checker &C) {
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    const auto *Shift = dyn_cast<BinaryOperator>(&E);
    unsigned Bits = C.Meanings.widthOf(E);
    if (!Shift || !(Shift->isShiftOp() || Shift->isShiftAssignOp()) || (Bits != 32 && Bits != 64) ||
        !reachesWidth(C, In, *Shift, Bits))
      return;
    C.report(Shift->getOperatorLoc(),
             "this shifts a " + Twine(Bits) + "-bit value by " + Twine(Bits) +
                 " in some lane, which is "
                 "undefined and gives no 0 on an AMD GPU; shift in two steps, or use "
                 "wavefold::lanemask_le() or its like",
             shiftTwice(C, *Shift, Bits));
  });
}

} // namespace wavefold

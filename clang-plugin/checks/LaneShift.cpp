// 1 << lane  -->  1ull << lane
#include "clang-plugin/checks/Widening.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxOperators = 16;

/// In `mask & ((1 << threadIdx.x) - 1)`, the mask shows that the index is meant as a lane.
static bool meetsMask(const Checker &C, const Body &In, const Expr &Shift) {
  unsigned Steps = 0;
  for (const Expr *Part = &Shift; (Part = In.user<Expr>(*Part)) && ++Steps <= MaxOperators;) {
    const auto *Operator = dyn_cast<BinaryOperator>(Part);
    if (!Operator && !isa<UnaryOperator>(Part))
      break;
    if (Operator && Operator->isBitwiseOp() &&
        (C.Meanings.isMask(*Operator->getLHS()) || C.Meanings.isMask(*Operator->getRHS())))
      return true;
  }
  return false;
}

/// As in `~0u >> (32 - lane)`, which gives the lanes below this one.
static bool countsDownFrom32(const Values &Facts, const Expr &Amount) {
  const auto *Less = dyn_cast<BinaryOperator>(&Facts.resolve(Amount));
  uint64_t From =
      Less && Less->getOpcode() == BO_Sub ? Facts.constantOf(*Less->getLHS()).value_or(0) : 0;
  return (From == 31 || From == 32) && Facts.isLane(*Less->getRHS());
}

void checkLaneShift(Checker &C) {
  if (C.WaveSize != 64)
    return;
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    const auto *Shift = dyn_cast<BinaryOperator>(&E);
    if (!Shift || !(Shift->isShiftOp() || Shift->isShiftAssignOp()) || C.Meanings.widthOf(E) > 32 ||
        !C.Meanings.widthOf(E))
      return;
    const Expr &Amount = *Shift->getRHS();
    if ((C.Meanings.isLane(Amount) || countsDownFrom32(C.Meanings, Amount) ||
         (C.Meanings.threadAxis(Amount) == 0u && meetsMask(C, In, E))) &&
        C.ReachingWaves.highLanesRun(In, E))
      C.report(Shift->getOperatorLoc(),
               "a 32-bit shift by a lane id is undefined in lanes 32 to 63 of a wave64; shift a "
               "64-bit value, or use wavefold::lanemask_eq(), lanemask_lt() or in_mask()",
               widen(C, In, E));
  });
}

} // namespace wavefold

// threadIdx.x % warpSize  -->  wavefold::lane_id(), in a block such as 16x16.
#include "clang-plugin/checks/Checker.h"
#include "clang-plugin/shapes/KernelAttributes.h"

using namespace clang;

namespace wavefold {

/// Whether \p E or its variable meets threadIdx.y or z, as in y * n + E or a[y][E], to number
/// the waves of all rows.
static bool joinsOtherAxes(const Checker &C, const Body &In, const Expr &E) {
  auto Joins = [&](const Body &Around, const Expr &Use) {
    for (const Expr *Part = Around.user<Expr>(Use); Part; Part = Around.user<Expr>(*Part)) {
      const auto *Operator = dyn_cast<BinaryOperator>(Part);
      if (Operator ? !Operator->isAdditiveOp() && !Operator->isMultiplicativeOp()
                   : !isa<ArraySubscriptExpr>(Part))
        break;
      if (C.Meanings.readsAxis(*Part, 1) || C.Meanings.readsAxis(*Part, 2))
        return true;
    }
    return false;
  };
  const ValueDecl *Variable = In.destination(E);
  return Joins(In, E) ||
         (Variable && llvm::any_of(C.Index.referencesTo(*Variable), [&](const Reference &Use) {
            return Joins(*Use.In, *Use.Where);
          }));
}

static bool contradicts(const BlockShape &Shape, const Split &Part, unsigned WaveSize) {
  unsigned X = Shape.Size[0];
  if (!X || (Shape.Size[1] <= 1 && Shape.Size[2] <= 1))
    return false;
  // Where a row is one wave, the quotient is 0 in every wave.
  return X % Part.Width != 0 || (!Part.IsRemainder && X == WaveSize && X == Part.Width);
}

/// Such a kernel may take each row for a wave on purpose, and rely on a lane 0 in every row.
static bool knowsItsRows(const Values &Facts, const Body &In) {
  return llvm::any_of(In.Expressions, [&](const Expr *E) { return Facts.threadAxis(*E) > 0u; });
}

void checkThreadIndex(Checker &C) {
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    const auto *Operator = dyn_cast<BinaryOperator>(&E);
    if (!Operator || (C.Meanings.threadAxis(*Operator->getLHS()) != 0u &&
                      C.Meanings.threadAxis(*Operator->getRHS()) != 0u))
      return;
    std::optional<Split> Part = C.Meanings.asSplit(E);
    if (!Part || (Part->Width != C.WaveSize && Part->Width != 32))
      return;
    // A plain 32 or 64 may be the width of a tile, unless a name says otherwise.
    const auto *User = In.user<CallExpr>(E);
    if (!Part->FollowsWaveSize && !nameHolds(nameOf(In.destination(E)), {"lane", "warp", "wave"}) &&
        !(User && isCallTo(*User, {"__builtin_amdgcn_readfirstlane"})))
      return;
    ArrayRef<BlockShape> Shapes = C.ReachingWaves.shapesOf(In);
    auto Contradicts = [&](const BlockShape &Shape) {
      return contradicts(Shape, *Part, C.WaveSize);
    };
    const BlockShape *Wrong = llvm::find_if(Shapes, Contradicts);
    if (Wrong == Shapes.end() || (C.WaveSize == 64 && !C.ReachingWaves.highLanesRun(In, E)) ||
        (!Part->IsRemainder && joinsOtherAxes(C, In, E)))
      return;

    StringRef Kind = Part->IsRemainder ? "lane" : "wave";
    // Where the old value is right for some launch or GPU, only the author knows what is wanted.
    auto FailsOnWave32Too = [&](const BlockShape &Shape) {
      return Contradicts(Shape) && (Part->IsRemainder || Shape.Size[0] % 32 != 0);
    };
    C.report(Operator->getOperatorLoc(),
             "threadIdx.x does not give the " + Kind + " id in a block of " +
                 Twine(Wrong->Size[0]) + "x" + (Wrong->Size[1] ? Twine(Wrong->Size[1]) : "?") +
                 (Wrong->Size[2] > 1 ? "x" + Twine(Wrong->Size[2]) : Twine()) + " on wave" +
                 Twine(C.WaveSize) + "; use wavefold::" + Kind + "_id()",
             Part->FollowsWaveSize && isKernel(*In.Function) &&
                     llvm::all_of(Shapes, FailsOnWave32Too) && !knowsItsRows(C.Meanings, In)
                 ? C.fix().replaceByUnsigned(E, "wavefold::" + Kind + "_id()")
                 : C.fix());
  });
}

} // namespace wavefold

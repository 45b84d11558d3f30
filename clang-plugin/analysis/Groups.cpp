#include "clang-plugin/analysis/Groups.h"

#include "clang-plugin/analysis/WaveCall.h"
#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

void Groups::addId(const Body &In, const Expr &Written, Clues &Found) const {
  // An id may come from a function such as lane_id().
  const Expr &E = isa<CallExpr>(Written) ? Facts.resolve(Written) : Written;
  if (Facts.isOwnLane(E) || isHeaderCall(E, {"wave_id"})) {
    // In `__lane_id() % 32` it is only a thread's number.
    const auto *User = In.user<BinaryOperator>(Written);
    std::optional<Split> Part = User ? Facts.asSplit(*User) : std::nullopt;
    Found.OfWave |= !Part || Part->Width != 32 || !Part->IsRemainder;
    return;
  }
  const auto *Operator = dyn_cast<BinaryOperator>(&E);
  // `lane == 32` picks the first lane of a half.
  if (Operator && Operator->isEqualityOp() && Facts.constantOf(*Operator->getRHS()) == 32u)
    Found.NamesHalf |= Counts.numbersOf(*Operator->getLHS()).From == Numbers::ByThread;
  if (!Operator || !llvm::is_contained({BO_Rem, BO_Div, BO_Shr, BO_And}, Operator->getOpcode()))
    return;
  const Expr *Thread = Operator->getLHS(), *Size = Operator->getRHS();
  if (Operator->getOpcode() == BO_And && Facts.constantOf(*Thread))
    std::swap(Thread, Size);
  Numbers Operand = Counts.numbersOf(*Size);
  auto CountsIn = [&](unsigned Width) {
    if (Operator->getOpcode() == BO_And)
      return Operand.is(Width - 1);
    return Operand.is(Operator->getOpcode() == BO_Shr ? llvm::Log2_32(Width) : Width);
  };
  auto IsWaveSize = [&](const Expr &Part) {
    return Facts.isWaveSize(Part) || (!Facts.constantOf(Part) && Facts.isNamedWaveSize(Part));
  };
  // `n / warpSize` is no id, but shows that the function knows of other wave sizes.
  if (!Counts.numbersThreads(*Thread) && !Facts.isLane(*Thread))
    Found.DividesByWave |= Operator->getOpcode() != BO_And && Facts.isWaveSize(*Size);
  else if (CountsIn(WaveSize) &&
           (Facts.anyPart(*Size, IsWaveSize) || dependsOnTarget(Size, Specific)))
    Found.OfWave = true;
  else if (CountsIn(32))
    Found.Of32 = true;
  else if (CountsIn(64))
    Found.Of64 = true;
  // `thread & 32` picks a half of the wave.
  else if (Operator->getOpcode() == BO_And && Operand.is(32))
    Found.NamesHalf = true;
}

Grouping Groups::ownIds(const Body &In) {
  if (auto Known = Own.find(&In); Known != Own.end())
    return Known->second;
  Clues Found;
  for (const Expr *E : In.Expressions)
    if (!E->isInstantiationDependent())
      addId(In, *E, Found);
  if (!Found.Of32 && !Found.Of64 && !Found.OfWave && isKernel(*In.Function)) {
    // In a block of 32 x n, threadIdx.x is the lane id.
    auto HasRowsOf = [&](unsigned Width) {
      return llvm::all_of(Waves.shapesOf(In), [&](const BlockShape &Shape) {
        return Shape.Size[0] == Width && Shape.Size[1] != 1;
      });
    };
    Found.Of32 = HasRowsOf(32);
    Found.Of64 = HasRowsOf(64);
  }
  unsigned Sizes = Found.Of32 + Found.Of64 + Found.OfWave;
  if (Sizes > 1 || Found.NamesHalf || (Found.DividesByWave && !Found.OfWave))
    return Own[&In] = {false, false, false, /*Mixed=*/true};
  return Own[&In] = {Found.Of32, Found.Of64, Found.OfWave, false, /*Unknown=*/Sizes == 0};
}

/// Whether the function's shuffles take steps of up to 16 lanes, and it never names the wave size.
bool Groups::reducesOver32(const Body &In) const {
  bool TakesStepOf16 = false;
  for (const Expr *E : In.Expressions) {
    if (E->isInstantiationDependent())
      continue;
    std::optional<WaveCall> Found = asUsersWaveCall(Facts, In, *E);
    if (isa<DeclRefExpr>(E) && Facts.isWaveSize(*E))
      return false;
    if (!Found || (Found->Kind != WaveCall::Down && Found->Kind != WaveCall::Xor))
      continue;
    std::optional<Counter> Loop = Counts.asCounter(namedDecl(Facts.strip(*Found->Lane)));
    Numbers Steps = Counts.numbersOf(*Found->Lane);
    if (!Steps.lieIn(1, 16) || dependsOnTarget(Loop ? Loop->Start : Found->Lane, Specific))
      return false;
    TakesStepOf16 |= Steps.has(16);
  }
  return TakesStepOf16;
}

Grouping Groups::of(const Body &In) {
  auto [Known, IsNew] = Final.try_emplace(&In);
  if (!IsNew)
    return Known->second;
  Grouping Found = byIds(In);
  if (Found.hasNoIds() && reducesOver32(In))
    Found = {/*Of32=*/true};
  return Final[&In] = Found;
}

Grouping Groups::byIds(const Body &In) {
  llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  // A recursive call adds no way in.
  if (auto [Known, IsNew] = Inherited.try_emplace(&In); !IsNew)
    return Known->second;
  Grouping Found = {false, false, false, false, /*Unknown=*/true};
  if (In.Function)
    Found = ownIds(In);
  if (!In.Function || !Found.Unknown || isKernel(*In.Function) || CallDepth > MaxSteps)
    return Inherited[&In] = Found;

  SmallVector<Reference> Calls = Index.callsOf(In);
  Found.Unknown = Calls.empty();
  for (const Reference &Call : Calls) {
    if (!Present.runs(*Call.In, *Call.Where))
      continue;
    Grouping Caller = byIds(*Call.In);
    Found = {Found.Of32 || Caller.Of32, Found.Of64 || Caller.Of64, Found.OfWave || Caller.OfWave,
             Found.Mixed || Caller.Mixed, Found.Unknown || Caller.Unknown};
  }
  return Inherited[&In] = Found;
}

} // namespace wavefold

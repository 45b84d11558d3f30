#include "clang-plugin/analysis/Groups.h"

#include "clang-plugin/analysis/WaveCall.h"
#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang-plugin/source/TargetSpecificValue.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

void Grouping::add(const Grouping &Other) {
  for (bool Grouping::*Fact :
       {&Grouping::Of32, &Grouping::Of64, &Grouping::OfWave, &Grouping::Mixed, &Grouping::Unknown,
        &Grouping::IsEvident, &Grouping::HasLaneId})
    this->*Fact |= Other.*Fact;
}

/// By its name, as in `lane == 0`, or as in `out[id] = ...`.
bool Groups::isUsedAsId(const Body &In, const Expr &E) const {
  auto PicksOne = [&](const Body &Around, const Expr &Use) {
    const auto *Test = Around.user<BinaryOperator>(Use);
    const auto *Element = Around.user<ArraySubscriptExpr>(Use);
    const auto *Store = Element ? Around.parent<BinaryOperator>(Element) : nullptr;
    return (Test && Test->isEqualityOp()) ||
           (Store && Store->isAssignmentOp() &&
            !isa<ArraySubscriptExpr>(Element->getBase()->IgnoreImpCasts()));
  };
  const ValueDecl *Variable = In.destination(E);
  return PicksOne(In, E) ||
         nameHolds(isa<CallExpr>(E) ? calleeName(E) : nameOf(Variable), {"lane", "warp", "wave"}) ||
         nameOf(Variable) == "wid" ||
         (Variable &&
          llvm::any_of(Index.referencesTo(*Variable).take_front(MaxSteps),
                       [&](const Reference &Use) { return PicksOne(*Use.In, *Use.Where); }));
}

/// `threadIdx.y * 32 + threadIdx.x` shows rows of 32.
void Groups::addRows(const BinaryOperator &Sum, Clues &Found) const {
  for (auto [Rows, X] : {std::pair(Sum.getLHS(), Sum.getRHS()), {Sum.getRHS(), Sum.getLHS()}}) {
    const auto *Product = dyn_cast<BinaryOperator>(&Facts.strip(*Rows));
    if (!Product || Product->getOpcode() != BO_Mul || Facts.threadAxis(*X) != 0u)
      continue;
    for (auto [Y, Size] :
         {std::pair(Product->getLHS(), Product->getRHS()), {Product->getRHS(), Product->getLHS()}})
      Found.Ids.Of32 |= Facts.threadAxis(*Y) == 1u && Facts.constantOf(*Size) == 32u &&
                        !Facts.isWaveSize(*Size) && !dependsOnTarget(Size, Specific);
  }
}

void Groups::addId(const Body &In, const Expr &Written, Clues &Found) const {
  // An id may come from a function such as lane_id().
  const Expr &E = isa<CallExpr>(Written) ? Facts.resolve(Written) : Written;
  if (Facts.isOwnLane(E) || isHeaderCall(E, {"wave_id"})) {
    // In `__lane_id() % 32` it is only a thread's number.
    const auto *User = In.user<BinaryOperator>(Written);
    std::optional<Split> Part = User ? Facts.asSplit(*User) : std::nullopt;
    Found.Ids.OfWave |= !Part || Part->Width != 32 || !Part->IsRemainder;
    Found.Ids.HasLaneId |= Facts.isOwnLane(E);
    Found.Ids.IsEvident = true;
    return;
  }
  const auto *Operator = dyn_cast<BinaryOperator>(&E);
  if (Operator && Operator->getOpcode() == BO_Add)
    return addRows(*Operator, Found);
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
  if (!Counts.numbersThreads(*Thread) && !Facts.isLane(*Thread)) {
    Found.DividesByWave |= Operator->getOpcode() != BO_And && Facts.isWaveSize(*Size);
    return;
  }
  // `thread & 32` picks a half of the wave.
  Found.NamesHalf |= Operator->getOpcode() == BO_And && Operand.is(32);
  if (!CountsIn(32) && !CountsIn(64))
    return;
  bool Follows =
      CountsIn(WaveSize) && (Facts.anyPart(*Size, IsWaveSize) || dependsOnTarget(Size, Specific));
  (Follows ? Found.Ids.OfWave : CountsIn(32) ? Found.Ids.Of32 : Found.Ids.Of64) = true;
  Found.Ids.HasLaneId |= Operator->getOpcode() == BO_Rem || Operator->getOpcode() == BO_And;
  Found.Ids.IsEvident = Found.Ids.IsEvident || isUsedAsId(In, Written);
}

Grouping Groups::ownIds(const Body &In) {
  if (auto Known = Own.find(&In); Known != Own.end())
    return Known->second;
  Clues Found;
  auto Search = [&](const Body &Code) {
    for (const Expr *E : Code.Expressions)
      if (!E->isInstantiationDependent())
        addId(Code, *E, Found);
  };
  Search(In);
  // A class may compute its ids once, and keep them in fields.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(In.Function); Method && Found.Ids.hasNoIds())
    for (const CXXConstructorDecl *Constructor : Method->getParent()->ctors())
      if (const Body *Code = Index.bodyOf(*Constructor))
        Search(*Code);

  Grouping &Ids = Found.Ids;
  if (Ids.hasNoIds() && isKernel(*In.Function)) {
    // In a block of 32 x n, threadIdx.x is the lane id.
    auto HasRowsOf = [&](unsigned Width) {
      return llvm::all_of(Waves.shapesOf(In), [&](const BlockShape &Shape) {
        return Shape.Size[0] == Width && Shape.Size[1] != 1;
      });
    };
    Ids.Of32 = HasRowsOf(32);
    Ids.Of64 = HasRowsOf(64);
    Ids.HasLaneId = !Ids.hasNoIds();
  }
  if (Ids.Of32 + Ids.Of64 + Ids.OfWave > 1 || Found.NamesHalf ||
      (Found.DividesByWave && !Ids.OfWave))
    Ids = {false, false, false, /*Mixed=*/true};
  Ids.Unknown = Ids.hasNoIds();
  return Own[&In] = Ids;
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
  for (const Reference &Call : Calls)
    if (Present.runs(*Call.In, *Call.Where))
      Found.add(byIds(*Call.In));
  return Inherited[&In] = Found;
}

} // namespace wavefold

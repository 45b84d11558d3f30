#include "clang-plugin/analysis/Presence.h"

#include "clang-plugin/shapes/KernelAttributes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavefold {

constexpr unsigned MaxConditionDepth = 8, MaxWays = 16, MaxAlternatives = 16;

static Threads whereOutcomeIs(const Numbers &Condition, bool Outcome) {
  auto Fits = [&](int64_t Value) { return (Value != 0) == Outcome; };
  Threads Found;
  if (Condition.From != Numbers::ByThread)
    return !Condition.isKnown() || llvm::any_of(Condition.All, Fits) ? ~Found : Found;
  for (auto [Thread, Value] : llvm::enumerate(Condition.All))
    Found[Thread] = Fits(Value);
  return Found;
}

Threads Presence::where(const Expr &Condition, bool Outcome, unsigned Depth) const {
  const Expr *E = Condition.IgnoreParenImpCasts();
  if (const Expr *Value = Facts.soleValue(*E); Value && E->getType()->isBooleanType())
    E = Value->IgnoreParenImpCasts();
  const auto *Not = dyn_cast<UnaryOperator>(E);
  const auto *Operator = dyn_cast<BinaryOperator>(E);
  if (Depth > MaxConditionDepth)
    return ~Threads();
  if (Not && Not->getOpcode() == UO_LNot)
    return where(*Not->getSubExpr(), !Outcome, Depth + 1);
  if (Operator && Operator->isLogicalOp()) {
    Threads Left = where(*Operator->getLHS(), Outcome, Depth + 1);
    Threads Right = where(*Operator->getRHS(), Outcome, Depth + 1);
    return (Operator->getOpcode() == BO_LAnd) == Outcome ? Left & Right : Left | Right;
  }
  if (!Operator || !Operator->isComparisonOp())
    return whereOutcomeIs(Counts.numbersOf(Condition), Outcome);

  // In `lane < step`, the lanes that no step reaches are never there.
  Numbers Left = Counts.numbersOf(*Operator->getLHS()),
          Right = Counts.numbersOf(*Operator->getRHS());
  if (Left.From != Numbers::ByThread || !Right.isKnown() || Right.All.size() > MaxAlternatives)
    return whereOutcomeIs(Counts.apply(*Operator, Left, Right), Outcome);
  Threads Found;
  for (int64_t Bound : Right.All)
    Found |= whereOutcomeIs(Counts.apply(*Operator, Left, {{Bound}}), Outcome);
  return Found;
}

SmallVector<Threads, 2> Presence::waysTo(const Body &In, const Expr &E) {
  Threads Here =
      Guarded.under(Conditions.around(In, E), [&](const Threads &Outer, const Guard &Test) {
        if (!Test.Case)
          return Outer & where(*Test.Condition, Test.Outcome);
        Numbers Value = Counts.numbersOf(*Test.Condition), Case = Counts.numbersOf(*Test.Case);
        return Value.isKnown() && Case.isKnown() && !Value.has(Case.All.front()) ? Threads()
                                                                                 : Outer;
      });
  SmallVector<Threads, 2> Ways;
  for (const Threads &Entered : waysInto(In))
    if ((Entered & Here).any())
      Ways.push_back(Entered & Here);
  return Ways;
}

Threads Presence::threadsAt(const Body &In, const Expr &E) {
  Threads All;
  for (const Threads &Way : waysTo(In, E))
    All |= Way;
  return All;
}

/// The last set stands for all that are past the limit.
static void addWay(SmallVectorImpl<Threads> &Ways, const Threads &Way) {
  if (Ways.size() == MaxWays)
    Ways.back() |= Way;
  else if (!llvm::is_contained(Ways, Way))
    Ways.push_back(Way);
}

SmallVector<Threads, 2> Presence::launchedThreads(const Body &Kernel) {
  SmallVector<Threads, 2> Ways;
  for (const BlockShape &Shape : Waves.shapesOf(Kernel)) {
    // Rows shorter than a wave share it, and so fill all its lanes.
    bool SharesWaves = !Shape.isOneDimensional() && Shape.Size[0] % WaveSize != 0;
    unsigned Count = SharesWaves ? Shape.threads() : Shape.Size[0];
    if (Count == BlockShape::Unknown)
      Count = Waves.mostThreadsOf(*Kernel.Function);
    addWay(Ways, ~Threads() >> (MaxBlockThreads - std::min(Count, MaxBlockThreads)));
  }
  return Ways;
}

SmallVector<Threads, 2> Presence::waysInto(const Body &In) {
  llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  if (!In.Function || CallDepth > MaxSteps)
    return {~Threads()};
  // A recursive call adds no way in.
  if (auto [Known, IsNew] = Entries.try_emplace(&In); !IsNew)
    return Known->second;

  SmallVector<Threads, 2> Ways;
  SmallVector<Reference> Calls = Index.callsOf(In);
  for (const Reference &Call : Calls)
    for (const Threads &Way : waysTo(*Call.In, *Call.Where))
      addWay(Ways, Way);
  if (Calls.empty())
    Ways = {~Threads()};
  if (!Ways.empty() && isKernel(*In.Function))
    Ways = launchedThreads(In);
  if (Waves.isInstantiatedFor(In, WaveSize == 64 ? 32 : 64))
    Ways.clear();
  return Entries[&In] = Ways;
}

bool Presence::wavesFollowX(const Body &In) {
  auto [Known, IsNew] = FollowsX.try_emplace(&In);
  if (!IsNew)
    return Known->second;
  bool ReadsRows =
      llvm::any_of(In.Expressions, [&](const Expr *E) { return Facts.threadAxis(*E) > 0u; });
  return Known->second = llvm::all_of(Waves.shapesOf(In), [&](const BlockShape &Shape) {
           if (Shape.isOneDimensional())
             return true;
           return Shape.Size[0] ? Shape.Size[0] % WaveSize == 0 : !ReadsRows && Shape.Size[1] <= 1;
         });
}

} // namespace wavefold

#include "backend-passes/trial/Loss.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace wavefold {
namespace {

using assembly::Cycles;
using assembly::Estimate;
using assembly::Unit;

/// A caller has this many anyway, as it passes the work-item ids in v31.
constexpr uint64_t VgprsOfAnyCaller = 32;
/// Shares of the busiest unit's cycles, for scalar work that replaces vector work and for more than that.
/// Public kernels above them had launches that were dearer.
constexpr double NearlyBusiest = 0.7, HalfAsBusy = 0.5;
/// A launch skips some branches, which makes the same rise a larger share of what it runs.
constexpr double ToleranceInLongLoops = 0.75 * assembly::Tolerance;

Loss change(const Twine &What, uint64_t Before, uint64_t After, bool IsOfRegisters = false) {
  return {(What + " from " + Twine(Before) + " to " + Twine(After)).str(), IsOfRegisters};
}

/// Nothing says how often a loop runs, so the code must be no dearer for no turn, for one or for many.
Loss lossInEstimates(const Estimate &Stock, const Estimate &Ours) {
  const std::tuple<StringRef, uint64_t, uint64_t, double> Measures[] = {
      {"latency", Stock.inLongLoops().Latency, Ours.inLongLoops().Latency, assembly::Tolerance},
      {"issue", Stock.inLongLoops().issue(), Ours.inLongLoops().issue(), ToleranceInLongLoops},
      {"latency", Stock.once().Latency, Ours.once().Latency, assembly::Tolerance},
      {"issue", Stock.once().issue(), Ours.once().issue(), assembly::Tolerance},
      {"latency", Stock.outsideLoops().Latency, Ours.outsideLoops().Latency, assembly::Tolerance}};
  for (auto [Name, Before, After, Tolerance] : Measures)
    if (Before && After > Before * (1 + Tolerance))
      return change("raise the " + Name + " cycles", Before, After);
  return {};
}

/// One loop may run much longer than the others, so their gains do not make up for its loss. The two
/// builds' loops are paired by size, as their order may differ.
Loss lossInOneLoop(const Estimate &Stock, const Estimate &Ours) {
  auto VectorCycles = [](const Estimate &Code) {
    auto Each =
        map_to_vector(Code.innerLoops(), [](const Cycles &C) { return C.of(Unit::Vector); });
    sort(Each);
    return Each;
  };
  if (Stock.innerLoops().empty() || Stock.innerLoops().size() != Ours.innerLoops().size())
    return {};
  const auto OfStock = VectorCycles(Stock);
  uint64_t Largest = OfStock.back(), Rise = 0, Busiest = 0;
  for (auto [Old, New] : zip(OfStock, VectorCycles(Ours)))
    Rise = std::max(Rise, std::max(Old, New) - Old);
  for (const Cycles &Turn : Stock.innerLoops())
    Busiest = std::max(Busiest, Turn.issue());
  if (assembly::isDearer(Largest, Largest + Rise) && Largest + Rise > HalfAsBusy * Busiest)
    return {"add " + std::to_string(Rise) + " cycles of the vector unit to each turn of a loop"};
  return {};
}

/// The estimates take both sides of every branch. A wave that skips some vector work may be bound by the
/// scalar unit, if that is nearly as busy.
Loss lossOnScalarUnit(const Estimate &Stock, const Estimate &Ours, bool MovesLanes) {
  for (auto Turns : {&Estimate::once, &Estimate::outsideLoops}) {
    Cycles Before = (Stock.*Turns)(), After = (Ours.*Turns)();
    uint64_t Old = Before.of(Unit::Scalar), New = After.of(Unit::Scalar);
    // The masks and tests of lane moves replace LDS work, which is what a branch tends to skip.
    bool AddsWork = MovesLanes && New + After.of(Unit::Vector) > Old + Before.of(Unit::Vector);
    if (Before.of(Unit::Branch) && assembly::isDearer(Old, New) &&
        New > (AddsWork ? HalfAsBusy : NearlyBusiest) * Before.issue() &&
        (AddsWork || Turns == &Estimate::once))
      return change("raise the scalar unit's cycles", Old, New);
  }
  return {};
}

} // namespace

Loss lossOfRegisters(const TrialFigures &Stock, const TrialFigures &Ours) {
  if (Ours.Occupancy && Ours.Occupancy < Stock.Occupancy)
    return change("lower the occupancy", Stock.Occupancy, Ours.Occupancy, true);
  if (Ours.ScratchBytes > Stock.ScratchBytes)
    return change("raise the bytes of scratch", Stock.ScratchBytes, Ours.ScratchBytes, true);
  if (!Ours.Occupancy && Stock.Vgprs && Ours.Vgprs > std::max(Stock.Vgprs, VgprsOfAnyCaller))
    return change("raise the VGPRs", Stock.Vgprs, Ours.Vgprs, true);
  return {};
}

Loss lossOfCycles(const Estimate &Stock, const Estimate &Ours, bool MovesLanes) {
  if (Loss Found = lossInEstimates(Stock, Ours))
    return Found;
  if (Loss Found = lossInOneLoop(Stock, Ours))
    return Found;
  return lossOnScalarUnit(Stock, Ours, MovesLanes);
}

} // namespace wavefold

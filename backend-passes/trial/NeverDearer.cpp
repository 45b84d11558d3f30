#include "backend-passes/trial/NeverDearer.h"

#include "backend-passes/common/Rewritten.h"
#include "backend-passes/trial/Loss.h"
#include "backend-passes/trial/Risk.h"
#include "lowering/BlockShape.h"
#include "lowering/Compat.h"
#include "lowering/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "wavefold"

using namespace llvm;

namespace wavefold {
namespace {

constexpr StringLiteral WavesAttribute = "amdgpu-waves-per-eu",
                        StrategyAttribute = "amdgpu-sched-strategy";

/// One way to build a function: without some rules, and asking LLVM to save registers.
struct Remedy {
  SmallVector<Rule, 8> Without;
  bool HoldsOccupancy = false, SchedulesForRegisters = false;
};

/// Stock's occupancy lies within any bounds that the user has set, and the upper one stays.
void holdOccupancy(Function &Kernel, uint64_t Waves) {
  auto [LeastText, Most] = Kernel.getFnAttribute(WavesAttribute).getValueAsString().split(',');
  if (uint64_t Least; !to_integer(LeastText, Least) || Least < Waves)
    Kernel.addFnAttr(WavesAttribute, utostr(Waves) + (Most.empty() ? "" : ",") + Most.str());
}

/// The main trial cannot give these up. The last acts only where another rule has.
bool isOutsideMainTrial(Rule Id) {
  return is_contained({Rule::BlockTree, Rule::WaveAtomic, Rule::LdsBarrier, Rule::UniformBranch},
                      Id);
}

std::string namesOf(ArrayRef<Rule> Rules) {
  return join(map_range(Rules, [](Rule Id) -> StringRef { return infoOf(Id).Name; }), ", ");
}

} // namespace

struct NeverDearer::Case {
  Case(Function &F, FunctionAnalysisManager &Analyses, std::optional<Rule> Apart)
      : F(F), Apart(Apart), Original(F, Analyses), Said(std::in_place, F) {}

  Function &F;
  const std::optional<Rule> Apart;
  Copy Original;
  /// What the rules said of F itself, and of the version that is on trial.
  std::optional<HeldRemarks> Said, SaidOfTried;
  std::optional<Copy> Stock, Tried;
  TrialFigures StockFigures;
  Risk AtRisk;
  Loss FirstLoss;
  /// Those that are left, with the next one last.
  SmallVector<Remedy, 0> Remedies;

  SmallVector<Rule, 8> newRewritersOf(const Function &Built) const {
    SmallVector<Rule, 8> Rules = rewritersOf(Built);
    erase_if(Rules, isOutsideMainTrial);
    return Apart ? SmallVector<Rule, 8>{*Apart} : Rules;
  }

  Loss lossIn(const Function &Built, const TrialFigures &Ours) const {
    Loss Found = lossOfRegisters(StockFigures, Ours);
    LLVM_DEBUG(
        dbgs() << "wavefold: " << F.getName() << ": trial: occupancy " << StockFigures.Occupancy
               << " -> " << Ours.Occupancy << ", VGPRs " << StockFigures.Vgprs << " -> "
               << Ours.Vgprs << ", latency " << StockFigures.Cycles.looped().Latency << " -> "
               << Ours.Cycles.looped().Latency << ", issue " << StockFigures.Cycles.looped().issue()
               << " -> " << Ours.Cycles.looped().issue() << "\n");
    SmallVector<Rule, 8> Rules = newRewritersOf(Built);
    // A guessed shape's two bodies have been weighed against each other.
    if (Found || Apart || is_contained(Rules, Rule::ShapeGuess))
      return Found;
    return lossOfCycles(StockFigures.Cycles, Ours.Cycles,
                        is_contained(Rules, Rule::Shuffle) || is_contained(Rules, Rule::Reduce));
  }

  void listRemedies() {
    SmallVector<Rule, 8> OnLanes, OnBytes;
    for (Rule Id : newRewritersOf(F))
      (Id >= Rule::ReverseLoop ? OnBytes : OnLanes).push_back(Id);
    bool CanHold = FirstLoss.IsOfRegisters && StockFigures.Occupancy;
    if (CanHold)
      Remedies.push_back({{}, true});
    if (CanHold && compat::HasSchedulingForRegisters && !F.hasFnAttribute(StrategyAttribute))
      Remedies.push_back({{}, false, true});
    if (is_contained(OnLanes, Rule::Reduce))
      Remedies.push_back({{Rule::Reduce}, CanHold});
    if (!OnLanes.empty() && !OnBytes.empty())
      Remedies.append({{OnLanes, CanHold}, {OnBytes, CanHold}});
    std::reverse(Remedies.begin(), Remedies.end());
  }

  Function &buildNext(const Workshop &Shop) {
    const Remedy &Next = Remedies.back();
    SaidOfTried.reset();
    Function &Built = *Tried.emplace(Next.Without.empty() ? F : *Original, Shop.Analyses);
    if (!Next.Without.empty()) {
      SaidOfTried.emplace(Built);
      for (Rule Id : Next.Without)
        addToDisabled(Built, infoOf(Id).Name);
      Shop.Finish(Built);
    }
    if (Next.HoldsOccupancy)
      holdOccupancy(Built, StockFigures.Occupancy);
    if (Next.SchedulesForRegisters)
      Built.addFnAttr(StrategyAttribute, "iterative-minreg");
    return Built;
  }

  void acceptTried() {
    ArrayRef<Rule> Dropped = Remedies.back().Without;
    Tried->replace(F);
    if (Dropped.empty()) {
      remarkRewritten(Rule::NeverDearer, F, {},
                      "asked LLVM to save registers, as the rewrites would " + FirstLoss.Text);
      return Said->release(F);
    }
    Said.reset();
    SaidOfTried->release(F);
    explain(Dropped);
  }

  void giveUp() {
    SmallVector<Rule, 8> Dropped = newRewritersOf(F);
    if (Dropped.empty())
      Dropped = {Rule::Sdwa};
    Stock->replace(F);
    Said->forgetRewrites();
    Said->release(F);
    explain(Dropped);
  }

  void explain(ArrayRef<Rule> Dropped) const {
    remarkMissed(Rule::NeverDearer, F, {},
                 "gave up " + namesOf(Dropped) + ", as the rewrites would " + FirstLoss.Text);
  }
};

NeverDearer::NeverDearer(const Workshop &Shop, std::optional<Rule> Apart)
    : Shop(Shop), Apart(Apart) {}
NeverDearer::~NeverDearer() = default;

void NeverDearer::remember(Function &F) {
  if (Target::of(F) && !F.hasOptNone() && !F.hasFnAttribute(LinkTimeAttribute) &&
      isEnabled(Rule::NeverDearer, F) && canMoveBody(F))
    Places[&F] = Cases.emplace(Cases.end(), F, Shop.Analyses, Apart);
}

void NeverDearer::noteFinished(Function &F) {
  auto Found = Places.find(&F);
  if (Found == Places.end())
    return;
  Case &Own = *Found->second;
  if (rewritersOf(F) != rewritersOf(*Own.Original))
    Own.AtRisk = Risk(*Own.Original, F, Shop.Analyses);
  else if (!Apart)
    Own.AtRisk = Risk::fromMachineRules(F, Shop.Analyses);
  Own.AtRisk.OfCycles &= !Apart;
  if (Own.AtRisk.OfRegisters || Own.AtRisk.OfCycles)
    return;
  Own.Said->release(F);
  Cases.erase(Found->second);
  Places.erase(Found);
}

void NeverDearer::settle() {
  // Most functions that are tried for their registers turn out to have enough, and need no second build.
  std::vector<TrialFigures> Figures =
      Shop.buildOnTrial(to_vector(map_range(Cases, [](Case &Each) { return &Each.F; })));
  SmallVector<std::pair<Case *, TrialFigures>, 0> InDoubt;
  SmallVector<Function *> Stocks;
  for (auto [Each, Ours] : zip(Cases, Figures)) {
    if (!Each.AtRisk.OfCycles && Ours.Occupancy == Target::of(Each.F)->mostWaves() &&
        !Ours.ScratchBytes) {
      Each.Said->release(Each.F);
      continue;
    }
    InDoubt.emplace_back(&Each, Ours);
    Stocks.push_back(&*Each.Stock.emplace(*Each.Original, Shop.Analyses));
    for (const RuleInfo &Info : allRules())
      if (Apart ? Info.Id == Apart
                : Info.Kind == RuleKind::Optional && !isOutsideMainTrial(Info.Id))
        addToDisabled(*Stocks.back(), Info.Name);
    Shop.Finish(*Stocks.back());
  }

  SmallVector<Case *> Losers;
  for (auto [Doubt, Stock] : zip(InDoubt, Shop.buildOnTrial(Stocks))) {
    auto &[Each, Ours] = Doubt;
    Each->StockFigures = Stock;
    Each->FirstLoss = Each->lossIn(Each->F, Ours);
    if (!Each->FirstLoss) {
      Each->Said->release(Each->F);
      Each->Stock.reset();
    } else {
      Each->listRemedies();
      Losers.push_back(Each);
    }
  }
  tryEach(Losers);
  Places.clear();
  Cases.clear();
}

void NeverDearer::tryEach(ArrayRef<Case *> Open) {
  SmallVector<Case *> Hopeful, Left;
  SmallVector<Function *> Built;
  for (Case *Each : Open)
    if (Each->Remedies.empty()) {
      Each->giveUp();
    } else {
      Hopeful.push_back(Each);
      Built.push_back(&Each->buildNext(Shop));
    }
  for (auto [Each, Figures] : zip(Hopeful, Shop.buildOnTrial(Built)))
    if (Figures.Cost && !Each->lossIn(**Each->Tried, Figures)) {
      Each->acceptTried();
    } else {
      Each->Remedies.pop_back();
      Left.push_back(Each);
    }
  if (!Left.empty())
    tryEach(Left);
}

} // namespace wavefold

#undef DEBUG_TYPE

// Tries the ways in which an expert would do it. Only the lane terms decide which are right.
#include "backend-passes/lanes/reduce/WaveProgram.h"

using namespace llvm;

namespace wavefold {
namespace {

using ProgramStep = WaveProgram::Instruction;
constexpr unsigned RowLanes = 16;

Permutation sourcesIn(LaneMask Lanes, function_ref<int(unsigned)> SourceOf) {
  Permutation Sources;
  for (auto [Lane, Source] : enumerate(Sources))
    Source = Lanes & laneBit(Lane) ? SourceOf(Lane) : ReadsAnything;
  return Sources;
}

LaneMask lanesWhere(const Target &GPU, function_ref<bool(unsigned)> Holds) {
  LaneMask Lanes = 0;
  for (unsigned Lane = 0; Lane < GPU.waveSize(); ++Lane)
    Lanes |= Holds(Lane) ? laneBit(Lane) : 0;
  return Lanes;
}

class ProgramSearch {
public:
  ProgramSearch(ArrayRef<LaneStep> Original, LaneMask Read, const Combiner &Operation, Algebra Laws,
                const Target &GPU, bool MaySwap)
      : Terms(Laws), Wanted(Terms.inputs()), Read(Read), Operation(Operation), GPU(GPU),
        MaySwap(MaySwap && GPU.hasPermlaneSwap()) {
    for (const LaneStep &Each : Original)
      Wanted = Terms.after(Each, Wanted);
    MaxOperations = count_if(Original, [](const LaneStep &Each) { return Each.Combines; });
  }

  std::optional<WaveProgram> run() {
    if (!Read || !holdsInEachRead([&](unsigned Lane) { return Wanted[Lane].Number; }))
      return std::nullopt;
    // The bits of a lane's number in which the lanes of one reduction differ.
    unsigned Last = Log2_64(Read), Varying = 0;
    for (unsigned Lane = 0; Lane < GPU.waveSize(); ++Lane)
      Varying |= Wanted[Last].Involved & laneBit(Lane) ? Lane ^ Last : 0;
    SmallVector<unsigned, 6> Distances;
    for (unsigned Distance = 1; Distance <= Varying; Distance *= 2)
      if (Varying & Distance)
        Distances.push_back(Distance);
    if (Distances.empty() || Distances.size() > MaxOperations)
      return std::nullopt;

    for (unsigned Order = 0; Order < 2; ++Order, std::reverse(Distances.begin(), Distances.end())) {
      tryButterfly(Distances, Varying, std::nullopt);
      // GFX9 can broadcast the last lane of a row to the next rows, and shift a wave by one lane.
      if (Varying >= RowLanes)
        for (unsigned Collector : {GPU.waveSize() - 1, RowLanes - 1})
          tryButterfly(Distances, Varying, Collector);
    }
    tryScan(NextPowerOf2(Varying));
    return Best;
  }

private:
  bool holdsInEachRead(function_ref<bool(unsigned)> Holds) const {
    return !(Read & ~lanesWhere(GPU, Holds));
  }

  std::optional<ProgramStep> planned(const Permutation &Sources, bool Combines = true) const {
    ProgramStep Result = {{Sources, 0, Combines}, MovePlan::find(Sources, GPU, MaySwap), 0, {}};
    if (!Result.Plan)
      return std::nullopt;
    Result.Cost = Result.Plan->price(Combines && Operation.takesMove(GPU), /*IsFull=*/true);
    Result.Swaps = Result.Plan->swaps();
    return Result;
  }

  /// Lanes that hold one term are interchangeable as sources: a mirror or a rotation may serve.
  std::optional<ProgramStep> cheapestExchange(LaneMask Lanes, unsigned Distance, unsigned Done,
                                              const TermTable &Held) const {
    Permutation Exact = sourcesIn(Lanes, [&](unsigned Lane) { return Lane ^ Distance; });
    // A swap needs a copy of the value.
    bool Swaps = MaySwap && Distance >= RowLanes;
    std::optional<ProgramStep> Cheapest;
    if (Swaps || Distance < GPU.bpermuteSpan())
      Cheapest = ProgramStep{
          {Exact}, nullptr, Distance, Swaps ? OneVector * 2 : OneLds + OneVector, Swaps};
    for (const Permutation &Sources :
         {Exact, sourcesIn(Lanes, [&](unsigned Lane) { return Lane ^ (Distance | Done); }),
          sourcesIn(Lanes, [&](unsigned Lane) {
            return (Lane & -RowLanes) | (Lane - Distance) % RowLanes;
          })}) {
      bool Serves = all_of(zip(Sources, Exact), [&](auto Pair) {
        auto [Source, Partner] = Pair;
        return Source < 0 || Held[Source].Number == Held[Partner].Number;
      });
      if (std::optional<ProgramStep> Other = Serves ? planned(Sources) : std::nullopt;
          Other && (!Cheapest || Other->Cost < Cheapest->Cost))
        Cheapest = Other;
      if (Cheapest && Cheapest->Cost.cost() == 0)
        break;
    }
    return Cheapest;
  }

  /// Reduces into the lanes that are read, or into one lane of each group, which hands the total on.
  void tryButterfly(ArrayRef<unsigned> Distances, unsigned Varying,
                    std::optional<unsigned> Collector) {
    SmallVector<TermTable, 7> Held = {Terms.inputs()};
    for (unsigned Distance : Distances)
      Held.push_back(
          Terms.after({sourcesIn(GPU.allLanes(), [&](unsigned Lane) { return Lane ^ Distance; })},
                      Held.back()));
    if (!agrees(Held.back()))
      return;

    // From the last step back, as each needs only the lanes that later ones read.
    WaveProgram Program;
    LaneMask Needed = Read;
    auto Prepend = [&](const ProgramStep &Earlier) {
      Program.Instructions.insert(Program.Instructions.begin(), Earlier);
      Needed = Earlier.Combines ? Needed : 0;
      for (int Source : Earlier.Sources)
        Needed |= Source >= 0 ? laneBit(Source) : 0;
    };
    if (Collector) {
      std::optional<ProgramStep> Spread = planned(
          sourcesIn(Read,
                    [&](unsigned Lane) { return (Lane & ~Varying) | (*Collector & Varying); }),
          false);
      if (!Spread)
        return;
      Prepend(*Spread);
    }
    unsigned Done = Varying;
    for (unsigned Index = Distances.size(); Index-- > 0;) {
      Done &= ~Distances[Index];
      std::optional<ProgramStep> Exchange =
          cheapestExchange(Needed, Distances[Index], Done, Held[Index]);
      if (!Exchange)
        return;
      Prepend(*Exchange);
    }
    consider(Program);
  }

  /// Scans each row, and then adds the total of the rows before.
  void tryScan(unsigned Lanes) {
    WaveProgram Program;
    Program.IsScan = true;
    for (unsigned Distance = 1; Distance < Lanes; Distance *= 2) {
      bool InRow = Distance < RowLanes;
      LaneMask Takers = lanesWhere(GPU, [&](unsigned Lane) {
        return InRow ? Lane % std::min(Lanes, RowLanes) >= Distance : Lane & Distance;
      });
      std::optional<ProgramStep> Next = planned(sourcesIn(
          Takers, [&](unsigned Lane) { return InRow ? Lane - Distance : (Lane & -Distance) - 1; }));
      if (!Next)
        return;
      Next->Kept = GPU.allLanes() & ~Takers;
      bool IsMasked = Operation.integerIdentity() && Operation.takesMove(GPU) &&
                      (maskFor(*Next, Next->Plan->Layers.front().Chosen, GPU) ||
                       maskFor(*Next, dppInPlace(), GPU));
      Next->Cost += OneVector * !IsMasked;
      Program.Instructions.push_back(*Next);
    }
    if (Program.Instructions.size() <= MaxOperations)
      consider(Program);
  }

  bool agrees(const TermTable &Result) const {
    return holdsInEachRead(
        [&](unsigned Lane) { return Result[Lane].Number == Wanted[Lane].Number; });
  }

  /// The search is not trusted with the user's values.
  void consider(WaveProgram Program) {
    TermTable Result = Terms.inputs();
    for (ProgramStep &Each : Program.Instructions) {
      Result = Terms.after(Each, Result);
      Each.Cost = Each.Cost * Operation.words();
    }
    if (!agrees(Result) || (Best && !(Program.price() < Best->price())))
      return;
    Program.GroupLanes = Program.swaps() ? GPU.waveSize() : 2;
    while (!holdsInEachRead([&](unsigned Lane) {
      LaneMask Group = maskTrailingOnes<LaneMask>(Program.GroupLanes)
                       << (Lane & -Program.GroupLanes);
      return !((Result[Lane].Involved | Wanted[Lane].Involved) & ~Group);
    }))
      Program.GroupLanes *= 2;
    Best = std::move(Program);
  }

  LaneTerms Terms;
  TermTable Wanted;
  const LaneMask Read;
  const Combiner &Operation;
  const Target &GPU;
  const bool MaySwap;
  unsigned MaxOperations;
  std::optional<WaveProgram> Best;
};

} // namespace

std::optional<WaveProgram> WaveProgram::find(ArrayRef<LaneStep> Original, LaneMask Read,
                                             const Combiner &Operation, Algebra Laws,
                                             const Target &GPU, bool MaySwap) {
  return ProgramSearch(Original, Read, Operation, Laws, GPU, MaySwap).run();
}

Price WaveProgram::price() const {
  Price Total;
  for (const Instruction &Each : Instructions)
    Total += Each.Cost;
  return Total;
}

Move dppInPlace() {
  constexpr uint64_t OwnPositions = 0xe4;
  return {find_if(allMoves(), [](const MoveKind &Kind) { return Kind.Name == "quad_perm"; }),
          OwnPositions};
}

std::optional<WriteMask> maskFor(const WaveProgram::Instruction &Step, const Move &By,
                                 const Target &GPU) {
  if (By.Kind->Emitted != MoveKind::DPP16 || Step.Plan->Layers.size() != 1)
    return std::nullopt;
  LaneMask Takers = GPU.allLanes() & ~Step.Kept;
  LaneMask MayWrite = lanesWhere(GPU, [&](unsigned Lane) { return By.source(Lane) != ReadsZero; });
  WriteMask Mask;
  for (unsigned Row = 0; Row < GPU.waveSize() / RowLanes; ++Row)
    if (!(WriteMask{1u << Row, 15}.lanes() & Takers))
      Mask.Rows &= ~(1u << Row);
  if ((Mask.lanes() & MayWrite) != Takers)
    return std::nullopt;
  return Mask;
}

} // namespace wavefold

#include "executor/runtime/OpenValues.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// Each takes up to two more runs of the launch.
constexpr unsigned MaxRacesTried = 16, MaxRacesShown = 4;

std::string describeRace(const Replay &Launch, const Race &Found, StringRef Effect) {
  std::string Text = Launch.Title + ": a race at LDS address 0x" + utohexstr(Found.Address, true) +
                     " of block " + utostr(Found.Block) + ", " + Effect.str();
  for (auto [At, Wave, Writes] : Found.Sides)
    Text += "\n wave " + utostr(Wave) + (Writes ? " writes with " : " reads with ") +
            Launch.placeOf(*At);
  return Text;
}

RunOptions findingRaces(RaceLog &Log) {
  RunOptions Options;
  Options.CreateObserver = [&Log] { return findRaces(Log); };
  return Options;
}

/// Both kinds of garbling run if \p SeeksFlags, as a wave spins on only one of them.
bool racesMatter(Replay &Launch, ArrayRef<const Race *> Races, DenseSet<uint32_t> &Flags,
                 bool SeeksFlags) {
  bool Matters = false;
  for (bool WithZeros : {false, true}) {
    RunOptions Options;
    Options.CreateObserver = [&] { return garbleOpenReads(Races, WithZeros, Flags); };
    Matters |= (SeeksFlags || !Matters) && Launch.differsWith(Options);
  }
  return Matters;
}

/// Leaves in \p Seen the last log that it made.
unsigned judgeRaces(Replay &Launch, RaceLog &Seen, KernelRecord &Record) {
  if (Seen.Races.empty())
    return 0;
  auto All = map_to_vector(Seen.Races, [](const auto &Each) { return &Each.second; });
  if (Launch.First.Stopped) {
    Launch.Gpu.warn(describeRace(Launch, *All.front(), "before the launch stopped"));
    return 0;
  }
  bool Matters = racesMatter(Launch, All, Record.Flags, /*SeeksFlags=*/true);
  // The new flags may order what seemed to race.
  if (Record.Flags.size() != Seen.Flags.size()) {
    Seen = {{}, Record.Flags};
    Launch.differsWith(findingRaces(Seen));
    return judgeRaces(Launch, Seen, Record);
  }
  if (!Matters) {
    if (!std::exchange(Record.HasHarmlessRace, true))
      Launch.Gpu.warn(describeRace(Launch, *All.front(), "but no result was seen to depend on it"));
    return 0;
  }

  SmallVector<const Race *> Culprits;
  for (const Race *Each : ArrayRef(All).take_front(MaxRacesTried))
    if (All.size() > 1 && Culprits.size() < MaxRacesShown &&
        racesMatter(Launch, Each, Record.Flags, /*SeeksFlags=*/false))
      Culprits.push_back(Each);
  if (Culprits.empty())
    Culprits.push_back(All.back());
  for (const Race *Each : Culprits)
    Launch.Gpu.report(FoundFault, describeRace(Launch, *Each, "and the result depends on it"));
  Record.HasRace = true;
  Launch.putBack();
  return Culprits.size();
}

} // namespace

unsigned checkRaces(Replay &Launch, RaceLog Seen, KernelRecord &Record) {
  unsigned Count = judgeRaces(Launch, Seen, Record);
  if (Count != 0 || !Seen.ReliesOnAtomics || Launch.First.Stopped)
    return Count;
  Seen = {{}, Record.Flags};
  Launch.LastWaveFirst = true;
  Launch.runFirst(findingRaces(Seen));
  Count = judgeRaces(Launch, Seen, Record);
  Launch.LastWaveFirst = false;
  Launch.runFirst({});
  return Count;
}

void checkOverruns(Replay &Launch, Overruns &Made, KernelRecord &Record) {
  if (!Made.FirstAddress)
    return;
  auto Matters = [&](UnwrittenReads::Fillings Filling) {
    Made.Filling = Filling;
    return Launch.differsWith({});
  };
  if (Launch.First.Stopped || Matters(UnwrittenReads::Zeros) ||
      Matters(UnwrittenReads::InvertedGarbage)) {
    Made.Filling.reset();
    Launch.runFirst({});
    return;
  }
  Made.Filling = UnwrittenReads::Garbage;
  if (!std::exchange(Record.HasHarmlessOverrun, true))
    Launch.Gpu.warn(Launch.Title + ": it reads out of bounds, " +
                    Launch.Gpu.Memory.describe(*Made.FirstAddress) +
                    ", but no result was seen to depend on it");
}

void checkUnwrittenReads(Replay &Launch, const UnwrittenReads &Made, KernelRecord &Record) {
  const std::optional<Fault> &Stopped = Launch.First.Stopped;
  if (Made.Seen.empty() || (Stopped && !Stopped->provesCodeWrong()))
    return;
  auto Matters = [&](UnwrittenReads::Fillings Filling, const Instruction *Only) {
    UnwrittenReads Changed = {Filling, Only, {}};
    RunOptions Options;
    Options.Unwritten = &Changed;
    return Launch.differsWith(Options);
  };
  auto Describe = [&](const Instruction *Read, const char *Effect) {
    return Launch.Title + ": '" + Read->Text + "' reads LDS that nothing wrote, " + Effect +
           Launch.Ours.sourceOf(Read->Offset);
  };
  for (auto Filling : {UnwrittenReads::Zeros, UnwrittenReads::InvertedGarbage}) {
    if (!Matters(Filling, nullptr))
      continue;
    // If no read matters alone, the last is as good as any.
    const auto *Culprit =
        std::find_if(Made.Seen.begin(), Made.Seen.end() - 1,
                     [&](const Instruction *Read) { return Matters(Filling, Read); });
    Launch.Gpu.stop(FoundFault, Describe(*Culprit, "and the result depends on it"));
  }
  if (!Stopped && !std::exchange(Record.HasHarmlessRead, true))
    Launch.Gpu.warn(Describe(Made.Seen.front(), "but no result was seen to depend on it"));
}

void checkStaleUse(Replay &Launch, const std::string &Description) {
  Launch.Gpu.Memory.HasStaleCache = true;
  if (Launch.differsWith({}))
    Launch.Gpu.stop(FoundFault, Description);
  Launch.Gpu.Memory.HasStaleCache = false;
}

} // namespace wavefold::runtime

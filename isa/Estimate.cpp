#include "isa/Estimate.h"

#include "isa/WaveClock.h"

using namespace llvm;

namespace wavefold::assembly {
namespace {

/// Each level doubles the work. Deeper loops count as part of the one around them.
constexpr unsigned DeepestLoop = 4;

struct TimedBlock {
  std::vector<Timing> Instructions;
  unsigned LoopDepth;
};

/// A loop's first turn waits for what came before it, and its second stands for all the others.
void runAtDepth(ArrayRef<TimedBlock> Blocks, unsigned Depth, WaveClock &Clock, Cycles &Total) {
  while (!Blocks.empty()) {
    ArrayRef<TimedBlock> Loop =
        Blocks.take_while([&](const TimedBlock &Block) { return Block.LoopDepth > Depth; });
    if (Loop.empty()) {
      for (const Timing &I : Blocks.front().Instructions)
        Clock.issue(I, Total);
    } else {
      Cycles Later;
      runAtDepth(Loop, Depth + 1, Clock, Total);
      runAtDepth(Loop, Depth + 1, Clock, Later);
      Total.add(Later, LoopTurns - 1);
    }
    Blocks = Blocks.drop_front(std::max<size_t>(Loop.size(), 1));
  }
}

} // namespace

Estimate::Estimate(const ListedFunction &Code, const TimingModel &Gpu) {
  std::vector<TimedBlock> Blocks;
  std::map<StringRef, std::vector<TimedBlock>> InnerLoops;
  for (const ListedBlock &Block : Code.Blocks) {
    if (Block.IsFallback)
      continue;
    Blocks.push_back({{}, std::min(Block.LoopDepth, DeepestLoop)});
    for (StringRef Line : ArrayRef(Code.Lines).slice(Block.FirstLine, Block.LineCount)) {
      std::optional<Statement> Partner;
      if (StringRef Second = Line.split("::").second; !Second.empty())
        Partner.emplace(Second);
      Blocks.back().Instructions.emplace_back(Statement(Line), Partner ? &*Partner : nullptr, Gpu);
    }
    if (!Block.InnerLoop.empty())
      InnerLoops[Block.InnerLoop].push_back(Blocks.back());
  }
  for (ArrayRef<TimedBlock> Loop : make_second_range(InnerLoops)) {
    WaveClock Clock;
    runAtDepth(Loop, DeepestLoop, Clock, Turns.emplace_back());
  }
  WaveClock First, Second, Third;
  runAtDepth(Blocks, DeepestLoop, First, Once);
  runAtDepth(Blocks, 0, Second, Looped);
  erase_if(Blocks, [](const TimedBlock &Block) { return Block.LoopDepth != 0; });
  runAtDepth(Blocks, 0, Third, Outside);
}

Cycles Estimate::inLongLoops() const {
  Cycles Further = {Looped.Latency - std::min(Once.Latency, Looped.Latency), {}}, Total = Once;
  for (auto [More, All, First] : zip(Further.Held, Looped.Held, Once.Held))
    More = All - First;
  Total.add(Further, LoopTurns);
  return Total;
}

} // namespace wavefold::assembly

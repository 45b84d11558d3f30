// Shields for waits after a branch. LLVM looks back for the instruction that another
// must wait for, but enters each block only once, and so may measure the longer of two paths to it.
// It also counts a branch that the path skips. This asks LLVM again, and shows it one path at a time.
#include "backend-passes/shields/WaitStates.h"
#include "lowering/Compat.h"
#include "llvm/CodeGen/ScheduleHazardRecognizer.h"

using namespace llvm;

namespace wavefold {
namespace {

// The longest waits: on GFX9 after a matrix instruction, and on GFX11 in vector instructions.
constexpr unsigned MostWaitStates = 21, MostVectorInstructions = 10;
/// Blocks of scalar code add no distance on GFX11, so this bounds the search.
constexpr unsigned MostBlocks = 24;

/// Where LLVM goes wrong.
enum class Miscount { SecondPath, SkippedBranch };

class PathSearch {
public:
  PathSearch(MachineContext &Context, bool CountsStates, Miscount Sought = Miscount::SecondPath)
      : Context(Context), CountsStates(CountsStates), Sought(Sought),
        Reach(CountsStates ? MostWaitStates : MostVectorInstructions),
        Hazards(compat::createHazardRecognizer(Context.Info, Context.MF)) {}

  void run() {
    for (MachineBasicBlock &Block : Context.MF) {
      size_t SizeBefore = Block.size();
      Start = &Block;
      Nearest.clear();
      lookBehind(Block, 0, /*MayBeMissed=*/false, 0);
      if (Block.size() != SizeBefore)
        Context.mended(Block.back());
    }
  }

private:
  unsigned lengthOf(const MachineInstr &MI) const {
    return CountsStates ? waitStatesOf(MI) : is(MI, Opcode::Vector);
  }

  unsigned distanceAcross(const MachineBasicBlock &Block, unsigned Distance) const {
    for (const MachineInstr &MI : Block.instrs()) {
      if (Distance >= Reach)
        break;
      Distance += lengthOf(MI);
    }
    return Distance;
  }

  /// \p Distance lies between the starts of \p Block and of Start.
  void lookBehind(MachineBasicBlock &Block, unsigned Distance, bool MayBeMissed, unsigned Depth) {
    SmallVector<MachineBasicBlock *, 4> All(Block.predecessors());
    for (MachineBasicBlock *Earlier : All) {
      auto [Known, IsNew] = Nearest.try_emplace(Earlier, Distance);
      if (!IsNew && Known->second <= Distance)
        continue;
      Known->second = Distance;
      std::fill(Block.pred_begin(), Block.pred_end(), Earlier);
      SmallVector<MachineInstr *, 2> Skipped;
      if (Sought == Miscount::SkippedBranch)
        for (unsigned Count = branchesSkipped(*Earlier, Block); Count; --Count)
          Skipped.push_back(Earlier->back().removeFromParent());
      bool IsShortCut = MayBeMissed || (Sought == Miscount::SecondPath ? !IsNew : !Skipped.empty());
      if (IsShortCut)
        padForShownPath(Distance);
      unsigned Further = distanceAcross(*Earlier, Distance);
      if (Earlier != Start && Further < Reach && Depth < MostBlocks)
        lookBehind(*Earlier, Further, IsShortCut, Depth + 1);
      for (MachineInstr *Branch : reverse(Skipped))
        Earlier->push_back(Branch);
    }
    copy(All, Block.pred_begin());
  }

  void padForShownPath(unsigned Distance) {
    for (MachineInstr &MI : Start->instrs()) {
      if (Distance >= Reach)
        return;
      // On GFX11 LLVM inserts the wait itself, and would repeat those of scalar instructions.
      if (CountsStates || is(MI, Opcode::Vector))
        addWaitStates(MI, Hazards->PreEmitNoops(&MI), Context);
      Distance += lengthOf(MI);
    }
  }

  MachineContext &Context;
  const bool CountsStates;
  const Miscount Sought;
  const unsigned Reach;
  std::unique_ptr<ScheduleHazardRecognizer> Hazards;
  MachineBasicBlock *Start = nullptr;
  /// The least distance so far between the end of each block and Start.
  SmallDenseMap<const MachineBasicBlock *, unsigned> Nearest;
};

} // namespace

void padAfterBranches(MachineContext &Context) {
  if (Context.GPU.needsWaitStates())
    PathSearch(Context, /*CountsStates=*/true).run();
}

void padAfterSkippedBranches(MachineContext &Context) {
  if (Context.GPU.needsWaitStates())
    PathSearch(Context, /*CountsStates=*/true, Miscount::SkippedBranch).run();
}

void awaitRootsAfterBranches(MachineContext &Context) {
  if (Context.GPU.hasTranscendentalHazard())
    PathSearch(Context, /*CountsStates=*/false).run();
}

} // namespace wavefold

#include "backend-passes/Stages.h"

#include "backend-passes/bits/BitRules.h"
#include "backend-passes/lanes/LaneRules.h"
#include "backend-passes/waves/WaveRules.h"
#include "lowering/Lowerings.h"

using namespace llvm;

namespace wavefold {

ArrayRef<Step> allSteps() {
  static constexpr Step Steps[] = {
      {Rule::ExecMask, lowerExecMask, Start | CodeGen},
      {Rule::WaveId, lowerWaveId, BeforeAttributor | CodeGen},
      {Rule::ShuffleShield, hideShuffleOperandsInKernel, Inlined},
      {Rule::ShuffleShield, hideShuffleOperands, BeforeAttributor | Link},
      {Rule::ShuffleShield, revealShuffleOperands, Late | CodeGen},
      // Before the other late rules, which trust LLVM's uniformity analysis.
      {Rule::ShapeShield, shieldShape, Start | Inlined | Late | Final | CodeGen},
      {Rule::BlockSize, foldBlockSizeInKernel, Inlined},
      {Rule::BlockSize, foldBlockSize, BeforeAttributor},
      {Rule::LaneRange, foldWaveSize, Inlined},
      {Rule::LaneRange, boundLaneIdsInKernel, Inlined},
      {Rule::LaneRange, boundLaneIds, BeforeAttributor},
      {Rule::BlockSize, foldBlockStrides, Late},
      {Rule::Shuffle, rewriteShuffles, Late},
      {Rule::Rank, rewriteRanks, Late},
      {Rule::LaneRange, foldLaneConstants, Late},
      {Rule::UniformWave, scalarizeUniformValues, Late},
      {Rule::LaneMask, rewriteLaneMasks, Late},
      {Rule::MbcntBase, foldIntoMbcntBase, Late},
      {Rule::BlockSize, restoreIdSums, Late},
      // Before LLVM unrolls the loop, and while it can still delete what is left of it.
      {Rule::ReverseLoop, closeReversalLoops, BeforeAttributor},
      {Rule::ByteTable, promoteByteTables, Late},
      {Rule::ByteLookup, foldByteLookups, Late},
      {Rule::SaturatePack, foldSaturatingPacks, Late},
      {Rule::BitReverse, foldBitReversals, Late},
      {Rule::Permute, foldPermutes, Late},
      {Rule::Mbcnt, lowerMbcnt, Final},
      {Rule::ShapeGuard, insertShapeGuard, Final},
  };
  return Steps;
}

bool runStage(Stage When, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  if (F.hasOptNone() && (When == Inlined || When == Late))
    return false;
  if (When == Late && F.hasFnAttribute(LinkTimeAttribute)) {
    F.removeFnAttr(LinkTimeAttribute);
    return false;
  }
  bool Changed = false;
  for (const Step &S : allSteps())
    if (S.Stages & When)
      Changed |= runRule(S.Id, S.Run, F, GPU, Analyses);
  return Changed;
}

} // namespace wavefold

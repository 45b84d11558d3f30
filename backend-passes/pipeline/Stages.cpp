#include "backend-passes/pipeline/Stages.h"

#include "backend-passes/Rewritten.h"
#include "backend-passes/Toolchain.h"
#include "backend-passes/bits/BitRules.h"
#include "backend-passes/lanes/LaneRules.h"
#include "backend-passes/packed/PackedRules.h"
#include "backend-passes/shields/Shields.h"
#include "backend-passes/waves/WaveRules.h"
#include "lowering/Lowerings.h"

using namespace llvm;

namespace wavefold {

ArrayRef<Step> allSteps() {
  static constexpr Step Steps[] = {
      {Rule::ShapeGuard, removeShapeGuard, Link},
      {Rule::ExecMask, lowerExecMask, Start | CodeGen},
      {Rule::WaveId, lowerWaveId, BeforeAttributor | CodeGen},
      {Rule::Vote, markVotes, Start},
      {Rule::Vote, simplifyVotesInKernel, Inlined},
      {Rule::Vote, simplifyVotes, BeforeAttributor},
      {Rule::ShuffleShield, hideShufflesInKernel, Inlined},
      {Rule::ShuffleShield, hideShuffles, BeforeAttributor | Link},
      {Rule::ShuffleShield, revealShuffles, Late | CodeGen},
      // Before the other late rules, which trust LLVM's uniformity analysis.
      {Rule::ShapeShield, shieldShape, Start | Inlined | Late | Final | CodeGen},
      {Rule::BlockSize, foldBlockSizeInKernel, Inlined},
      {Rule::BlockSize, foldBlockSize, BeforeAttributor},
      {Rule::LaneRange, foldWaveSize, Inlined},
      {Rule::LaneRange, boundLaneIdsInKernel, Inlined},
      {Rule::LaneRange, boundLaneIds, BeforeAttributor},
      {Rule::BlockSize, foldBlockStrides, Late},
      {Rule::ArgMax, selectInsteadOfBranching, Late},
      {Rule::Reduce, rewriteReductions, Late},
      {Rule::MinMax, quietBeforeShuffling, Late},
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
      {Rule::PackedBytes, packByteArithmetic, Late},
      {Rule::ByteLookup, foldByteLookups, Late},
      {Rule::SaturatePack, foldSaturatingPacks, Late},
      {Rule::DotProduct, narrowDotProducts, Late},
      {Rule::BitReverse, foldBitReversals, Late},
      {Rule::Permute, foldPermutes, Late},
      // After every rule that can make a value uniform.
      {Rule::ShuffleShield, hideShufflesForLinker, Final},
      {Rule::LaneShield, hidePartlySetValues, Inlined | Final | CodeGen},
      {Rule::LoadShield, keepLoadsOffScalarCache, Final},
      {Rule::DotShield, shieldDotProducts, CodeGen},
      {Rule::Mbcnt, lowerMbcnt, Final},
      {Rule::ShapeGuard, insertShapeGuard, Final},
  };
  return Steps;
}

bool runStep(const Step &S, Function &F, const Target &GPU, FunctionAnalysisManager *Analyses) {
  RuleKind Kind = infoOf(S.Id).Kind;
  if ((!GPU.isSupported() && Kind != RuleKind::Essential) || !Toolchain::get().mayRun(S.Id, F) ||
      !runRule(S.Id, S.Run, F, GPU, Analyses))
    return false;
  // What runs at -O0 too needs no shield.
  if (Kind == RuleKind::Optional && !(S.Stages & Final))
    noteRewrite(F, S.Id);
  return true;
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
      Changed |= runStep(S, F, GPU, Analyses);
  if (When == Late)
    Changed |= demandShields(F);
  return Changed;
}

} // namespace wavefold

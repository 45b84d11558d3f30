// mbcnt: mbcnt.hi(-1, mbcnt.lo(-1, 0)) --> workitem.id.x & (W - 1), where waves follow x.
#include "lowering/Compat.h"
#include "lowering/LaneId.h"
#include "lowering/WaveBuilder.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace wavefold {
namespace {

/// Tells where the work-item id can be read for free. The hardware delivers it in a VGPR at entry,
/// and a later read keeps that register occupied until then; mbcnt needs none.
class WorkItemIdLifetime {
public:
  explicit WorkItemIdLifetime(RuleContext &Context) {
    // Each component comes before those that lead to it, and a loop counts as one long step.
    unsigned Steps = 0;
    for (auto Component = scc_begin(&Context.F); !Component.isAtEnd(); ++Component) {
      bool IsLoop = Component.hasCycle();
      for (BasicBlock *Block : *Component)
        for (Instruction &I : reverse(*Block))
          if (!compat::isDebugOrPseudo(I))
            StepsFromEnd[&I] = IsLoop ? Steps + Nearby : Steps++;
      if (IsLoop)
        Steps += 2 * Nearby;
    }
    LastUse = Steps;
    for (IntrinsicInst *Id : Context.callsOf(Intrinsic::amdgcn_workitem_id_x))
      for (User *U : Id->users())
        if (auto Found = StepsFromEnd.find(U); Found != StepsFromEnd.end())
          LastUse = std::min(LastUse, Found->second);
  }

  bool reaches(const Instruction &I) const { return StepsFromEnd.lookup(&I) + Nearby > LastUse; }

private:
  /// A register held over fewer instructions than this is not worth two mbcnts.
  static constexpr unsigned Nearby = 64;
  DenseMap<const Value *, unsigned> StepsFromEnd;
  unsigned LastUse = 0;
};

} // namespace

void lowerMbcnt(RuleContext &Context) {
  const BlockShape &Shape = Context.Shape;
  unsigned WaveSize = Context.GPU.waveSize();
  auto Calls = Context.callsOf({Intrinsic::amdgcn_mbcnt_lo, Intrinsic::amdgcn_mbcnt_hi});
  erase_if(Calls, [&](IntrinsicInst *Call) {
    auto IsLaneId = [&](Value *V) { return isMbcntLaneId(V, WaveSize); };
    return !IsLaneId(Call) || all_of(Call->users(), IsLaneId);
  });
  if (Calls.empty())
    return;

  StringRef Obstacle;
  if (!Shape.saysAnything())
    Obstacle = "the block shape is unknown; declare it with [[wavefold::block(X, Y, Z)]]";
  else if (Shape.xAlignment() >= WaveSize && !Shape.wavesFollowX(WaveSize))
    Obstacle = "a partial block may have shorter rows";
  else if (!Shape.wavesFollowX(WaveSize))
    Obstacle = "the block is not 1-D, and X is not a multiple of the wave size";
  else if (!isKernel(Context.F))
    Obstacle = "every caller would have to keep the work-item id in a VGPR";
  else if (Context.usesWholeWaveMode())
    Obstacle = "whole-wave mode may run lanes that have no work-item id";
  if (!Obstacle.empty()) {
    for (IntrinsicInst *Call : Calls)
      Context.missed(*Call, "the lane id stays mbcnt: " + Obstacle);
    return;
  }

  WorkItemIdLifetime Lifetime(Context);
  for (IntrinsicInst *Call : Calls) {
    // Unoptimised code keeps its values in memory anyway.
    if (!Context.F.hasOptNone() && !Lifetime.reaches(*Call)) {
      Context.missed(*Call, "the lane id stays mbcnt: threadIdx.x would occupy a VGPR for longer");
      continue;
    }
    WaveBuilder Builder(Context, Call);
    Value *Lane = Builder.workItemId(0);
    if (Shape.idLimit(0) > WaveSize)
      Lane = Builder.CreateAnd(Lane, WaveSize - 1);
    if (Context.mayRewrite(*Call, "taking the lane id from threadIdx.x"))
      Context.replace(*Call, Lane);
  }
}

} // namespace wavefold

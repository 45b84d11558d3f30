// __shfl_sync(0xffffffff, ...)  -->  __shfl_sync(__activemask(), ...)
//
// HIP wants a mask to name exactly the lanes that make the call. A shuffle does nothing else with
// it, so the active lanes are always right there. In a vote it also says who votes together.
#include "clang-plugin/checks/SpreadOfValue.h"
#include "clang-plugin/checks/Widening.h"

using namespace clang;

namespace wavefold {

constexpr StringRef GroupStart = "(__lane_id() & 32)";

static bool namesAllLanes(const Checker &C, const Expr &Mask) {
  return C.Numbers.numbersOf(Mask).is(
             Mask.getType()->isSignedIntegerType() ? -1 : int64_t(UINT32_MAX)) ||
         isCallTo(C.Meanings.resolve(Mask), {"__activemask"});
}

/// Each half of a wave64 becomes the warp of 32 that the code expects.
static Fix voteInHalves(Checker &C, const Body &In, const WaveCall &Vote) {
  const CallExpr &Call = *Vote.Call;
  Fix Remedy = C.fix();
  if (namesAllLanes(C, *Vote.Mask))
    Remedy.replacePart(Call, Vote.Mask->getSourceRange(),
                       "__activemask() & (0xffffffffull << " + GroupStart + ")");
  else if (!mayKnowItsHalf(C, In, *Vote.Mask))
    Remedy.wrapPart(Call, Vote.Mask->getSourceRange(), "__activemask() & (((",
                    ") & 0xffffffffull) << " + GroupStart + ")");
  else
    Remedy.abandon();
  if (Vote.Kind == WaveCall::Ballot)
    Remedy.wrapPart(Call, Call.getBeginLoc(), "static_cast<unsigned>(", "")
        .wrapPart(Call, Call.getRParenLoc(), "", " >> " + GroupStart + ")");
  return Remedy;
}

static Fix mend(Checker &C, const Body &In, const WaveCall &Found) {
  const Expr &Mask = *Found.Mask;
  Grouping Ids = C.AssumedGroups.of(In);
  bool OnlyChecks = Found.isShuffle() || Found.Kind == WaveCall::Barrier;
  if (C.Meanings.isMask(C.Meanings.resolve(Mask)) && !Ids.Of32)
    if (Fix Wider = widen(C, In, Mask); !Wider.edits().empty())
      return Wider;
  if (!OnlyChecks && Ids.isOnly32())
    return voteInHalves(C, In, Found);
  if (Mask.HasSideEffects(C.Context) && !isCallTo(C.Meanings.strip(Mask), {"__activemask"}))
    return C.fix();
  if (OnlyChecks || (!Ids.Of32 && !Ids.Mixed && namesAllLanes(C, Mask)))
    return C.fix().replacePart(*Found.Call, Mask.getSourceRange(), "__activemask()");
  // Where only the first 32 threads of a block vote, the mask's bits are their lanes already.
  if (C.Numbers.numbersOf(Mask).isKnown() &&
      (C.PresentThreads.threadsAt(In, *Found.Call) >> 32).none() &&
      C.PresentThreads.wavesFollowX(In))
    return C.fix().wrapPart(*Found.Call, Mask.getSourceRange(), "(", ") & 0xffffffffull");
  return C.fix();
}

void checkSyncMask(Checker &C) {
  C.forEachCompiled([&](const Body &In, const Expr &E) {
    std::optional<WaveCall> Found = asWaveCall(E);
    if (!Found || !Found->hasNarrowMask())
      return;
    // Only a wave64 pass can tell how to widen a ballot.
    if (C.WaveSize == 32 && C.Meanings.isMask(C.Meanings.resolve(*Found->Mask)) &&
        !C.AssumedGroups.of(In).Of32)
      return;
    Fix Remedy = mend(C, In, *Found);
    StringRef Advice = "use __activemask() for all lanes";
    if (bool IsVote = !Found->isShuffle() && Found->Kind != WaveCall::Barrier;
        IsVote && Remedy.edits().empty())
      Advice = "give it the lanes of a wave64 that vote together";
    else if (IsVote && C.AssumedGroups.of(In).hasNoIds() && namesAllLanes(C, *Found->Mask))
      Advice = "use __activemask(), and check that this vote may span all 64 lanes of a wave64";
    C.reportAtCall(*Found->Call, "'" + calleeName(E) + "' needs a 64-bit mask in HIP; " + Advice,
                   Remedy);
  });
}

} // namespace wavefold

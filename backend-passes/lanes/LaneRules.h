// The rules that rest on the lane id. Each is described in its own file.
#pragma once

namespace wavefold {

class RuleContext;

void foldWaveSize(RuleContext &Context);
void foldWaveSizeInKernel(RuleContext &Context);
void boundLaneIds(RuleContext &Context);
void boundLaneIdsInKernel(RuleContext &Context);
void foldLaneConstants(RuleContext &Context);
void markVotes(RuleContext &Context);
void simplifyVotes(RuleContext &Context);
void simplifyVotesInKernel(RuleContext &Context);
void selectInsteadOfBranching(RuleContext &Context);
void rewriteReductions(RuleContext &Context);
void quietBeforeShuffling(RuleContext &Context);
void rewriteShuffles(RuleContext &Context);
void rewriteRanks(RuleContext &Context);
void rewriteLaneMasks(RuleContext &Context);
void foldIntoMbcntBase(RuleContext &Context);

} // namespace wavefold

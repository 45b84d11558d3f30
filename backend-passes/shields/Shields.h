// The work-arounds for the faults in Faults.def. Each is described in its own file.
#pragma once

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Instruction;
class Pass;
} // namespace llvm

namespace wavefold {

class RuleContext;

void shieldShape(RuleContext &Context);
void hideShuffles(RuleContext &Context);
void hideShufflesInKernel(RuleContext &Context);
void hideShufflesForLinker(RuleContext &Context);
void revealShuffles(RuleContext &Context);
void hidePartlySetValues(RuleContext &Context);
void readMasksInLoneLane(RuleContext &Context);
void keepLoadsOffScalarCache(RuleContext &Context);
void shieldDotProducts(RuleContext &Context);
void hideWaveSums(RuleContext &Context);
void revealWaveSums(RuleContext &Context);
void negateVotesThatLeaveLoops(RuleContext &Context);
void defineFrozenElements(RuleContext &Context);

// pipeline/PassGuards.cpp calls these before single passes of LLVM's.
bool hasVoteThatLeavesLoop(llvm::Function &F);
/// Gives the marks that it made, which must go once SimplifyCFG has run.
llvm::SmallVector<llvm::Instruction *, 0> markLoopHeaders(llvm::Function &F);

// PassOrder.def puts each of these in its place.
llvm::Pass *createPermShieldPass();
llvm::Pass *createLaneShieldPass();
llvm::Pass *createUpperHalfPass();
llvm::Pass *createLiteralFactorPass();
llvm::Pass *createDppFoldPass();
llvm::Pass *createSdwaShieldPass();
llvm::Pass *createSdwaMarkPass();
llvm::Pass *createSdwaUnmarkPass();
llvm::Pass *createUndefinedPartPass();
llvm::Pass *createLateLaneShieldPass();
llvm::Pass *createScalarLoadGuardPass();
llvm::Pass *createMaskLiteralPass();
llvm::Pass *createBranchWaitPass();
llvm::Pass *createAssemblyWaitPass();
llvm::Pass *createPreserveWaitPass();
llvm::Pass *createCallHazardPass();
llvm::Pass *createCallWaitPass();
llvm::Pass *createSwapGuardPass();
llvm::Pass *createLoopExitGuardPass();
llvm::Pass *createSgprHazardPass();

} // namespace wavefold

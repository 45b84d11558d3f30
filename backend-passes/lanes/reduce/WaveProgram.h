// The cheapest way for a full wave to compute what a reduction or a scan does.
#pragma once

#include "backend-passes/lanes/MovePlan.h"
#include "backend-passes/lanes/reduce/LaneTerms.h"

namespace wavefold {

struct WaveProgram {
  struct Instruction : LaneStep {
    /// Null if the step reads lane ^ Distance, by a swap or through LDS.
    const MovePlan *Plan = nullptr;
    unsigned Distance = 0;
    Price Cost;
    bool Swaps = false;
  };
  llvm::SmallVector<Instruction, 8> Instructions;
  /// The program is right if each aligned group of this many lanes is all active or all inactive.
  unsigned GroupLanes = 0;
  bool IsScan = false;

  /// A program that leaves the same terms as \p Original in the lanes \p Read.
  static std::optional<WaveProgram> find(llvm::ArrayRef<LaneStep> Original, LaneMask Read,
                                         const Combiner &Operation, Algebra Laws, const Target &GPU,
                                         bool MaySwap);

  bool swaps() const { return any_of(Instructions, std::mem_fn(&Instruction::Swaps)); }
  /// Without the operations themselves, of which it has no more than the original.
  Price price() const;
};

/// A program at work on one value.
struct ProgramRun {
  const WaveProgram &Program;
  const Combiner &Operation;
  llvm::DebugLoc Where;
  /// The input, and then the result.
  llvm::Value *X;
  /// The lane id, if it is at hand.
  llvm::Value *Lane = nullptr;
};

/// One step of each in turn, so that they fill each other's wait states and trips to LDS.
void emitSideBySide(WaveBuilder &Builder, const Target &GPU,
                    llvm::MutableArrayRef<ProgramRun> Runs);

/// A 16-bit value leaves the rest of its word undefined, which saves clearing it.
llvm::Value *wordOf(llvm::IRBuilderBase &Builder, llvm::Value *X, unsigned Index);
/// Applies \p Move to each 32-bit word of \p X.
llvm::Value *moveWords(llvm::IRBuilderBase &Builder, llvm::Value *X,
                       llvm::function_ref<llvm::Value *(llvm::Value *Word, unsigned Index)> Move);

/// How a step that keeps some lanes can be one DPP instruction: the mask of the lanes that it
/// writes, if the move itself or that mask leaves out exactly the kept ones.
std::optional<WriteMask> maskFor(const WaveProgram::Instruction &Step, const Move &By,
                                 const Target &GPU);
/// A DPP move that leaves each lane's value where it is.
Move dppInPlace();

} // namespace wavefold

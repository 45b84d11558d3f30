// What a rule is given to rewrite one function.
#pragma once

#include "lowering/BlockShape.h"
#include "lowering/Remarks.h"
#include "lowering/Step.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace wavefold {

class RuleContext;
using RuleFunction = void (*)(RuleContext &);

/// Runs a rule on \p F, and returns whether the function changed.
/// \p Analyses may be null for the rules in this folder, which need none.
bool runRule(const StepInfo &Step, RuleFunction Run, llvm::Function &F, const Target &GPU,
             llvm::FunctionAnalysisManager *Analyses);

/// The register that llvm.read_register or llvm.write_register names.
llvm::StringRef registerName(const llvm::IntrinsicInst &Access);

class RuleContext : public StepContext {
public:
  llvm::Function &F;
  const BlockShape Shape;

  /// The result describes the function as it was when first asked for.
  template <class Analysis> typename Analysis::Result &analysis() {
    assert(Analyses && "this stage has no analyses");
    return Analyses->getResult<Analysis>(F);
  }

  void forgetAnalyses() { Analyses->invalidate(F, llvm::PreservedAnalyses::none()); }

  /// The function's calls of the given intrinsics.
  llvm::SmallVector<llvm::IntrinsicInst *> callsOf(llvm::ArrayRef<llvm::Intrinsic::ID> Ids) const;

  /// In that mode, lanes run that the control flow says are inactive, or that the block lacks.
  bool usesWholeWaveMode() const;

  /// Whether the function sets exec itself, through a register write or inline assembly.
  bool mayWriteExec() const;
  /// The most threads that a block can have, by its shape or __launch_bounds__.
  unsigned maxThreads() const;

  /// Gives the users of \p Old the value \p New. Old, and all that only it needed, is erased once
  /// the rule returns, so a rule's pointers and memoised results stay valid while it runs.
  void replace(llvm::Instruction &Old, llvm::Value *New);
  /// Erases \p I when the rule returns, if nothing uses it by then.
  void eraseIfUnused(llvm::Value *I);

  /// An optional rule asks this before each rewrite. It gives the remark.
  [[nodiscard]] bool mayRewrite(const llvm::Instruction &At, const llvm::Twine &What) {
    return announce(At.getDebugLoc(), What);
  }
  /// The remark of a rule that must run. A shield's is in its row of Faults.def.
  void rewritten(const llvm::Instruction &At, const llvm::Twine &What) {
    announce(At.getDebugLoc(), What);
  }
  void mended(const llvm::Instruction &At) { rewritten(At, Step.Remark); }
  void missed(const llvm::Instruction &At, const llvm::Twine &Why) const {
    remarkMissed(Step.Id, F, At.getDebugLoc(), Why);
  }

private:
  friend bool runRule(const StepInfo &, RuleFunction, llvm::Function &, const Target &,
                      llvm::FunctionAnalysisManager *);
  RuleContext(const StepInfo &Step, llvm::Function &F, const Target &GPU,
              llvm::FunctionAnalysisManager *Analyses)
      : StepContext(Step, F, GPU), F(F), Shape(BlockShape::of(F)), Analyses(Analyses) {}

  llvm::FunctionAnalysisManager *Analyses;
  llvm::SmallVector<llvm::WeakVH> MaybeUnused;
};

} // namespace wavefold

// Runs the steps that PassOrder.def lists.
#pragma once

#include "backend-passes/common/Steps.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace wavefold {

/// Runs the step if it may run in \p F. All return whether the function changed.
bool runStep(const PipelineStep &S, llvm::Function &F, const Target &GPU,
             llvm::FunctionAnalysisManager *Analyses);
bool runStage(Stage When, llvm::Function &F, const Target &GPU,
              llvm::FunctionAnalysisManager *Analyses);
bool runStage(Stage When, llvm::MachineFunction &MF, const Target &GPU);

/// Runs the stage Trees or Atomics, and tidies up.
bool runBlockRules(Stage When, llvm::Function &F, const Target &GPU,
                   llvm::FunctionAnalysisManager &Analyses, const llvm::TargetMachine *Machine);
/// Runs the stages Facts and Late, and tidies up.
bool runLateRules(llvm::Function &F, const Target &GPU, llvm::FunctionAnalysisManager &Analyses,
                  const llvm::TargetMachine *Machine);

} // namespace wavefold

// Runs a rule on the SSA machine code of GPUs that have SDWA.
#pragma once

#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace wavefold::machine {

template <Rule Id, bool Run(llvm::MachineFunction &, const Target &)>
struct SdwaRulePass : llvm::MachineFunctionPass {
  static inline char ID;
  SdwaRulePass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction &MF) override {
    const llvm::Function &F = MF.getFunction();
    const Target *GPU = Target::of(F, &MF.getTarget());
    return GPU && GPU->hasSDWA() && !F.hasOptNone() && isEnabled(Id, F) &&
           MF.getRegInfo().isSSA() && Run(MF, *GPU);
  }
};

} // namespace wavefold::machine

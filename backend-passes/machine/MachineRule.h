// Makes a machine pass of a function that rewrites machine code.
#pragma once

#include "backend-passes/Toolchain.h"
#include "lowering/Target.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace wavefold {

/// Whether \p Mend changed any instruction.
inline bool mendEach(llvm::MachineFunction &MF,
                     llvm::function_ref<bool(llvm::MachineInstr &)> Mend) {
  bool Changed = false;
  for (llvm::MachineBasicBlock &Block : MF)
    for (llvm::MachineInstr &MI : Block)
      Changed |= Mend(MI);
  return Changed;
}

template <Rule Id, bool (*Run)(llvm::MachineFunction &, const Target &)>
struct MachineRule : llvm::MachineFunctionPass {
  static inline char ID;
  MachineRule() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction &MF) override {
    const Target *GPU = Target::of(MF.getFunction(), &MF.getTarget());
    [[maybe_unused]] unsigned BlockIdsBefore = MF.getNumBlockIDs();
    bool Changed = GPU && Toolchain::get().mayRun(Id, MF.getFunction()) && Run(MF, *GPU);
    assert(MF.getNumBlockIDs() == BlockIdsBefore && "this pass promises to add no block");
    return Changed;
  }
};

} // namespace wavefold

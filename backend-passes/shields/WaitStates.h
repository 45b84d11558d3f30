// Counts the wait states that lie before an instruction, and adds those that are missing.
#pragma once

#include "backend-passes/machine/MachineRule.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace wavefold {

/// How many wait states \p MI gives the instructions after it.
unsigned waitStatesOf(const llvm::MachineInstr &MI);

using IsWriter = llvm::function_ref<bool(const llvm::MachineInstr &)>;

/// How many of \p Needed wait states some path lacks, between \p Use and a write of its register
/// that \p Counts.
unsigned missingStatesBefore(const llvm::MachineOperand &Use, unsigned Needed, IsWriter Counts);

void insertWait(llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::instr_iterator Before,
                Opcode Wait, unsigned Operand);

/// Whether it added any.
bool addWaitStates(llvm::MachineInstr &Before, unsigned Count);

/// s_waitcnt_depctr va_vdst(0)
inline constexpr unsigned WaitForVectorResults = 0x0fff;

/// Whether \p Text names an instruction such as v_exp, whose result GFX11 must wait for.
bool namesTranscendental(llvm::StringRef Text);

unsigned countAllButWaits(const llvm::MachineFunction &MF);

template <bool (*Run)(llvm::MachineFunction &, const Target &)>
bool addOnlyWaits(llvm::MachineFunction &MF, const Target &GPU) {
#ifndef NDEBUG
  unsigned Before = countAllButWaits(MF);
#endif
  bool Changed = Run(MF, GPU);
  assert(countAllButWaits(MF) == Before && "nothing would wait for a new instruction's operands");
  return Changed;
}

/// A pass that runs after LLVM has placed its waits.
template <Rule Id, bool (*Run)(llvm::MachineFunction &, const Target &)>
using WaitRule = MachineRule<Id, addOnlyWaits<Run>>;

} // namespace wavefold

// Counts the wait states that lie before an instruction, and adds those that are missing.
#pragma once

#include "backend-passes/machine/MachineContext.h"

namespace wavefold {

/// How many wait states \p MI gives the instructions after it.
unsigned waitStatesOf(const llvm::MachineInstr &MI);

/// How many branches at the end of \p From do not run on the way to \p To.
unsigned branchesSkipped(const llvm::MachineBasicBlock &From, const llvm::MachineBasicBlock &To);

using IsWriter = llvm::function_ref<bool(const llvm::MachineInstr &)>;

/// How many of \p Needed wait states some path lacks, between \p Use and a write of its register
/// that \p Counts.
unsigned missingStatesBefore(const llvm::MachineOperand &Use, unsigned Needed, IsWriter Counts);

/// Whether it added any.
bool addWaitStates(llvm::MachineInstr &Before, unsigned Count, const MachineContext &Context);

/// An s_waitcnt_depctr or s_wait_alu. By default it waits for the results of all vector instructions.
void addAluWait(llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::instr_iterator Before,
                const MachineContext &Context, unsigned Operand = 0x0fff);

} // namespace wavefold

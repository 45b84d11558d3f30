#include "backend-passes/shields/WaitStates.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace wavefold {

/// Empty blocks give no wait state, so this bounds the search.
constexpr unsigned MostBlocksBehind = 5;

unsigned waitStatesOf(const MachineInstr &MI) {
  if (MI.isMetaInstruction() || MI.isInlineAsm() || MI.isBundle())
    return 0;
  return is(MI, Opcode::Nop) ? MI.getOperand(0).getImm() + 1 : 1;
}

static unsigned missingStatesSince(const MachineBasicBlock &Block,
                                   MachineBasicBlock::const_reverse_instr_iterator From,
                                   Register Value, unsigned Needed, IsWriter Counts,
                                   unsigned Depth) {
  const TargetRegisterInfo *Registers = Block.getParent()->getSubtarget().getRegisterInfo();
  for (const MachineInstr &MI : make_range(From, Block.instr_rend())) {
    if (MI.modifiesRegister(Value, Registers) && Counts(MI))
      return Needed;
    Needed -= std::min(Needed, waitStatesOf(MI));
    if (!Needed)
      return 0;
  }
  if (Depth == MostBlocksBehind)
    return Needed;
  unsigned Most = 0;
  for (const MachineBasicBlock *Earlier : Block.predecessors())
    Most = std::max(Most, missingStatesSince(*Earlier, Earlier->instr_rbegin(), Value, Needed,
                                             Counts, Depth + 1));
  return Most;
}

unsigned missingStatesBefore(const MachineOperand &Use, unsigned Needed, IsWriter Counts) {
  const MachineInstr &MI = *Use.getParent();
  return missingStatesSince(*MI.getParent(), std::next(MI.getReverseIterator()), Use.getReg(),
                            Needed, Counts, 0);
}

void insertWait(MachineBasicBlock &Block, MachineBasicBlock::instr_iterator Before, Opcode Wait,
                unsigned Operand) {
  const TargetInstrInfo &Info = *Block.getParent()->getSubtarget().getInstrInfo();
  BuildMI(Block, Before, DebugLoc(), Info.get(Toolchain::get().numberOf(Wait))).addImm(Operand);
}

bool addWaitStates(MachineInstr &Before, unsigned Count) {
  if (Count)
    insertWait(*Before.getParent(), getBundleStart(Before.getIterator()), Opcode::Nop, Count - 1);
  return Count;
}

bool namesTranscendental(StringRef Text) {
  return any_of(ArrayRef<StringRef>{"v_exp", "v_log", "v_rcp", "v_rsq", "v_sqrt", "v_sin", "v_cos"},
                [&](StringRef Name) { return Text.contains_insensitive(Name); });
}

unsigned countAllButWaits(const MachineFunction &MF) {
  unsigned Count = 0;
  for (const MachineBasicBlock &Block : MF)
    Count += count_if(Block.instrs(), [](const MachineInstr &MI) {
      return !isAnyOf(MI, {Opcode::Nop, Opcode::WaitForAlu});
    });
  return Count;
}

} // namespace wavefold

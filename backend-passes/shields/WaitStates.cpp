#include "backend-passes/shields/WaitStates.h"

using namespace llvm;

namespace wavefold {

/// Empty blocks give no wait state, so this bounds the search.
constexpr unsigned MostBlocksBehind = 5;

unsigned waitStatesOf(const MachineInstr &MI) {
  if (MI.isMetaInstruction() || MI.isInlineAsm() || MI.isBundle())
    return 0;
  return is(MI, Opcode::Nop) ? MI.getOperand(0).getImm() + 1 : 1;
}

unsigned branchesSkipped(const MachineBasicBlock &From, const MachineBasicBlock &To) {
  auto Taken = find_if(From.terminators(), [&](const MachineInstr &MI) {
    return any_of(MI.operands(),
                  [&](const MachineOperand &Goal) { return Goal.isMBB() && Goal.getMBB() == &To; });
  });
  return Taken == From.end() ? 0 : std::distance(std::next(Taken), From.end());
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
    Most = std::max(Most, missingStatesSince(
                              *Earlier,
                              std::next(Earlier->instr_rbegin(), branchesSkipped(*Earlier, Block)),
                              Value, Needed, Counts, Depth + 1));
  return Most;
}

unsigned missingStatesBefore(const MachineOperand &Use, unsigned Needed, IsWriter Counts) {
  const MachineInstr &MI = *Use.getParent();
  return missingStatesSince(*MI.getParent(), std::next(MI.getReverseIterator()), Use.getReg(),
                            Needed, Counts, 0);
}

bool addWaitStates(MachineInstr &Before, unsigned Count, const MachineContext &Context) {
  Context.Info.insertNoops(*Before.getParent(), *getBundleStart(Before.getIterator()), Count);
  return Count;
}

void addAluWait(MachineBasicBlock &Block, MachineBasicBlock::instr_iterator Before,
                const MachineContext &Context, unsigned Operand) {
  BuildMI(Block, Before, DebugLoc(), Context.form(Opcode::WaitForAlu)).addImm(Operand);
}

/// A write of a byte or half that keeps the rest of its register reads the register. On gfx942 that
/// must wait for a partial write, and LLVM 19 sees no read there.
void padPreservingWrites(MachineContext &Context) {
  auto IsSubWord = [](const MachineInstr &MI) { return is(MI, Opcode::SubWord); };
  if (Context.GPU.waitsAfterPartialWrite())
    Context.mendEach([&](MachineInstr &MI) {
      return IsSubWord(MI) && MI.isRegTiedToUseOperand(0) &&
             addWaitStates(MI, missingStatesBefore(MI.getOperand(0), 1, IsSubWord), Context);
    });
}

} // namespace wavefold

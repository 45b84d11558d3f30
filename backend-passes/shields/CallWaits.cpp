// The shield for a result of v_exp or its like that crosses a call or a return. On
// GFX11 its reader must wait, and LLVM does not look back beyond the reader's own function.
#include "backend-passes/shields/WaitStates.h"
#include "isa/InstructionKind.h"
#include "lowering/BlockShape.h"

using namespace llvm;

namespace wavefold {
namespace {

/// After more vector instructions than this, the result is there.
constexpr unsigned VectorsUntilReady = 5;

class PendingRoots {
public:
  bool precede(const MachineInstr &MI) {
    return search(*MI.getParent(), std::next(MI.getReverseIterator()), 0);
  }

private:
  bool search(const MachineBasicBlock &Block, MachineBasicBlock::const_reverse_instr_iterator From,
              unsigned Vectors) {
    for (const MachineInstr &MI : make_range(From, Block.instr_rend())) {
      if (Vectors > VectorsUntilReady || MI.isCall() ||
          (is(MI, Opcode::WaitForAlu) && MI.getOperand(0).getImm() >> 12 == 0))
        return false;
      if (is(MI, Opcode::Vector) &&
          assembly::namesTranscendental(Toolchain::get().stemOf(MI.getOpcode())))
        return true;
      Vectors += is(MI, Opcode::Vector);
    }
    return any_of(Block.predecessors(), [&](const MachineBasicBlock *Earlier) {
      return Seen.insert({Earlier, Vectors}).second &&
             search(*Earlier, Earlier->instr_rbegin(), Vectors);
    });
  }

  SmallDenseSet<std::pair<const MachineBasicBlock *, unsigned>> Seen;
};

} // namespace

void awaitRootsBeforeLeaving(MachineContext &Context) {
  if (Context.GPU.hasTranscendentalHazard())
    Context.mendEach([&](MachineInstr &MI) {
      bool Leaves = MI.isCall() || (MI.isReturn() && !isKernel(Context.MF.getFunction()));
      if (!Leaves || !PendingRoots().precede(MI))
        return false;
      addAluWait(*MI.getParent(), MI.getIterator(), Context);
      return true;
    });
}

} // namespace wavefold

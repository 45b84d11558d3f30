// The part of lane-shield for a result of v_exp or its like that crosses a call or a return. On
// GFX11 its reader must wait, and LLVM does not look back beyond the reader's own function.
#include "backend-passes/shields/Shields.h"
#include "backend-passes/shields/WaitStates.h"
#include "lowering/BlockShape.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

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
    const TargetInstrInfo &Info = *Block.getParent()->getSubtarget().getInstrInfo();
    for (const MachineInstr &MI : make_range(From, Block.instr_rend())) {
      if (Vectors > VectorsUntilReady || MI.isCall() ||
          (is(MI, Opcode::WaitForAlu) && MI.getOperand(0).getImm() >> 12 == 0))
        return false;
      if (is(MI, Opcode::Vector) && namesTranscendental(Info.getName(MI.getOpcode())))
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

bool waitBeforeLeaving(MachineFunction &MF, const Target &GPU) {
  return GPU.hasTranscendentalHazard() && mendEach(MF, [&](MachineInstr &MI) {
           bool Leaves = MI.isCall() || (MI.isReturn() && !isKernel(MF.getFunction()));
           if (!Leaves || !PendingRoots().precede(MI))
             return false;
           insertWait(*MI.getParent(), MI.getIterator(), Opcode::WaitForAlu, WaitForVectorResults);
           return true;
         });
}

} // namespace

Pass *createCallWaitPass() { return new WaitRule<Rule::LaneShield, waitBeforeLeaving>(); }

} // namespace wavefold

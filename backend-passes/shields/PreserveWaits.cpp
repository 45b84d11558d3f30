// The part of sdwa-shield for a write of a byte or half that keeps the rest of its register. That
// reads the register, which on gfx942 must wait for a partial write. LLVM 19 sees no read there.
#include "backend-passes/Faults.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "backend-passes/shields/WaitStates.h"

using namespace llvm;

namespace wavefold {
namespace {

bool padPreservingWrites(MachineFunction &MF, const Target &GPU) {
  if (!hasFault(Fault::SdwaPreserve) || !GPU.waitsAfterPartialWrite())
    return false;
  auto IsSubWord = [](const MachineInstr &MI) { return is(MI, Opcode::SubWord); };
  return mendEach(MF, [&](MachineInstr &MI) {
    return IsSubWord(MI) && MI.isRegTiedToUseOperand(0) &&
           addWaitStates(MI, missingStatesBefore(MI.getOperand(0), 1, IsSubWord));
  });
}

} // namespace

Pass *createPreserveWaitPass() { return new WaitRule<Rule::SdwaShield, padPreservingWrites>(); }

} // namespace wavefold

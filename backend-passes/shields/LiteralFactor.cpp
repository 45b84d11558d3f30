// The part of lane-shield for x * a + b in doubles, with constant a and b. While LLVM tries to fold
// b, it makes a literal of a, which GFX9 cannot encode there. It tries only if b has one reader.
#include "backend-passes/Faults.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

/// The second reader is dead, and goes right after the peephole optimiser.
bool readAddendTwice(MachineInstr &MI) {
  if (!is(MI, Opcode::MultiplyAdd))
    return false;
  MachineRegisterInfo &Registers = MI.getMF()->getRegInfo();
  const MachineInstr *Last = nullptr;
  bool HasWideConstant = false;
  for (const MachineOperand &Use : MI.explicit_uses())
    if (Use.isReg() && Use.getReg().isVirtual()) {
      HasWideConstant |= Last && is(*Last, Opcode::AnyMaskMove);
      Last = Registers.getUniqueVRegDef(Use.getReg());
    }
  if (!HasWideConstant || !Last || !(Last->isMoveImmediate() || Last->isCopy()))
    return false;
  Register Addend = Last->getOperand(0).getReg();
  BuildMI(*MI.getParent(), std::next(MI.getIterator()), MI.getDebugLoc(),
          MI.getMF()->getSubtarget().getInstrInfo()->get(TargetOpcode::COPY),
          Registers.cloneVirtualRegister(Addend))
      .addReg(Addend);
  Registers.clearKillFlags(Addend);
  return true;
}

bool keepFactorsInRegisters(MachineFunction &MF, const Target &GPU) {
  return hasFault(Fault::LiteralFactor) && !GPU.hasVOP3Literal() && mendEach(MF, readAddendTwice);
}

} // namespace

Pass *createLiteralFactorPass() {
  return new MachineRule<Rule::LaneShield, keepFactorsInRegisters>();
}

} // namespace wavefold

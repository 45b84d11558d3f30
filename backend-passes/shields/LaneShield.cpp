// lane-shield: mends what LLVM gets wrong about lane moves and constant lane masks.
#include "backend-passes/machine/MachinePasses.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/CopyBefore.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

using Mend = function_ref<bool(MachineInstr &, const TargetInstrInfo &)>;

/// Whether \p Apply changed any instruction.
bool mendEach(MachineFunction &MF, Mend Apply) {
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      Changed |= Apply(MI, Info);
  return Changed;
}

/// Keeps \p MI under its own exec mask. LLVM ignores a vector instruction's read of exec when it
/// moves or repeats one, but not a read of exec_lo.
bool pin(MachineInstr &MI) {
  const TargetRegisterInfo &Registers = *MI.getMF()->getSubtarget().getRegisterInfo();
  for (MCPhysReg Read : MI.getDesc().implicit_uses())
    if (StringRef(Registers.getName(Read)) == "EXEC") {
      MI.addOperand(MachineOperand::CreateReg(*Registers.subregs(Read).begin(), /*isDef=*/false,
                                              /*isImp=*/true));
      return true;
    }
  return false;
}

/// LLVM does not know that DPP8 and permlane depend on which lanes are active, and moves them across
/// divergent branches.
bool pinLaneMove(MachineInstr &MI, StringRef Name) {
  return !MI.isConvergent() && (Name.starts_with("V_PERMLANE") || Name.contains("_dpp")) && pin(MI);
}

/// The hardware extends the 32-bit literal of s_mov_b64 with zeros, so a mask such as -32 would lose
/// its upper lanes. The pseudo instruction takes any constant.
bool widenLiteral(MachineInstr &MI, const TargetInstrInfo &Info) {
  constexpr int64_t LowestInlineConstant = -16;
  if (!MI.isMoveImmediate() || Info.getName(MI.getOpcode()) != "S_MOV_B64" ||
      !MI.getOperand(1).isImm())
    return false;
  int64_t Mask = MI.getOperand(1).getImm();
  if (isUInt<32>(Mask) || (Mask >= LowestInlineConstant && Mask < 0))
    return false;
  for (unsigned Opcode = 0; Opcode < Info.getNumOpcodes(); ++Opcode)
    if (Info.getName(Opcode) == "S_MOV_B64_IMM_PSEUDO") {
      MI.setDesc(Info.get(Opcode));
      return true;
    }
  return false;
}

/// The peephole optimiser merges a copied constant with an equal one, and keeps the copy's kill flag.
bool clearKillsOfCopiedConstant(const MachineInstr &MI, const MachineRegisterInfo &Registers) {
  if (!MI.isCopy() || !MI.getOperand(0).getReg().isVirtual() ||
      !MI.getOperand(1).getReg().isVirtual())
    return false;
  const MachineInstr *Source = Registers.getUniqueVRegDef(MI.getOperand(1).getReg());
  if (!Source || !Source->isMoveImmediate())
    return false;
  Registers.clearKillFlags(MI.getOperand(0).getReg());
  Registers.clearKillFlags(MI.getOperand(1).getReg());
  return true;
}

bool hasLaneMasks(MachineFunction &MF) {
  return any_of(instructions(MF.getFunction()), [](Instruction &I) {
    return match(&I, m_Intrinsic<Intrinsic::amdgcn_inverse_ballot>());
  });
}

bool shieldLanes(MachineFunction &MF, const Target &) {
  bool HasMasks = hasLaneMasks(MF);
  return mendEach(MF, [&](MachineInstr &MI, const TargetInstrInfo &Info) {
    return pinLaneMove(MI, Info.getName(MI.getOpcode())) ||
           (HasMasks && clearKillsOfCopiedConstant(MI, MF.getRegInfo()));
  });
}

/// Rather than keep a result in a register, LLVM may repeat the instruction at a use, where other
/// lanes are active. That changes a DPP instruction, and an mbcnt whose mask turns out to be exec.
bool pinAgainstRepeating(MachineInstr &MI, StringRef Name) {
  return MI.getDesc().isRematerializable() &&
         (Name.contains("_dpp") || (Name.starts_with("V_MBCNT") && MI.getOperand(1).isReg())) &&
         pin(MI);
}

/// LLVM takes any vector instruction for a compare, which leaves inactive lanes' bits clear. A loop
/// that exits on a mask from v_readfirstlane would then switch those lanes on.
bool hideMaskOfLoopExit(MachineInstr &MI, const TargetInstrInfo &Info) {
  if (Info.getName(MI.getOpcode()) != "SI_IF_BREAK" || !MI.getOperand(1).isReg())
    return false;
  const MachineInstr *Mask = MI.getMF()->getRegInfo().getUniqueVRegDef(MI.getOperand(1).getReg());
  if (!Mask || !Info.getName(Mask->getOpcode()).starts_with("V_READ"))
    return false;
  copyBefore(MI.getOperand(1));
  return true;
}

bool shieldForAllocation(MachineFunction &MF, const Target &) {
  return mendEach(MF, [](MachineInstr &MI, const TargetInstrInfo &Info) {
    return pinAgainstRepeating(MI, Info.getName(MI.getOpcode())) || hideMaskOfLoopExit(MI, Info);
  });
}

bool widenLiterals(MachineFunction &MF, const Target &) { return mendEach(MF, widenLiteral); }

} // namespace

Pass *createLaneShieldPass() { return new MachineRule<Rule::LaneShield, shieldLanes>(); }
Pass *createLateLaneShieldPass() {
  return new MachineRule<Rule::LaneShield, shieldForAllocation>();
}
Pass *createMaskLiteralPass() { return new MachineRule<Rule::LaneShield, widenLiterals>(); }

} // namespace wavefold

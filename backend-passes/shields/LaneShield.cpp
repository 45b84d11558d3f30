// lane-shield: mends what LLVM gets wrong about lane moves and constant lane masks.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/CopyBefore.h"
#include "backend-passes/shields/Shields.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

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
bool pinLaneMove(MachineInstr &MI) {
  return !MI.isConvergent() && isAnyOf(MI, {Opcode::Permlane, Opcode::Dpp, Opcode::Dpp8}) &&
         pin(MI);
}

/// The hardware extends the 32-bit literal of s_mov_b64 with zeros, so a mask such as -32 would lose
/// its upper lanes. The pseudo instruction takes any constant.
bool widenLiteral(MachineInstr &MI) {
  constexpr int64_t LowestInlineConstant = -16;
  if (!MI.isMoveImmediate() || !is(MI, Opcode::MaskMove) || !MI.getOperand(1).isImm())
    return false;
  int64_t Mask = MI.getOperand(1).getImm();
  if (isUInt<32>(Mask) || (Mask >= LowestInlineConstant && Mask < 0))
    return false;
  const TargetInstrInfo &Info = *MI.getMF()->getSubtarget().getInstrInfo();
  MI.setDesc(Info.get(Toolchain::get().numberOf(Opcode::AnyMaskMove)));
  return true;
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

/// When LLVM lowers a phi of one mask, it gives the mask the phi's class, which includes exec. When
/// it moves a multiply-add of halves to the vector unit, it leaves the addend in a scalar register.
bool mendOperandClasses(MachineInstr &MI) {
  if (!is(MI, Opcode::Vector))
    return false;
  MachineRegisterInfo &Registers = MI.getMF()->getRegInfo();
  bool Changed = false;
  for (MachineOperand &Use : MI.explicit_uses()) {
    if (!Use.isReg() || !Use.getReg().isVirtual() || Use.getSubReg())
      continue;
    const TargetRegisterClass *Class = Registers.getRegClass(Use.getReg());
    const TargetRegisterClass *Needed =
        MI.getRegClassConstraint(Use.getOperandNo(), MI.getMF()->getSubtarget().getInstrInfo(),
                                 Registers.getTargetRegisterInfo());
    if (!Needed || Needed->hasSubClassEq(Class))
      continue;
    if (!Registers.constrainRegClass(Use.getReg(), Needed) && Use.isTied()) {
      copyBefore(Use);
      Registers.setRegClass(Use.getReg(), Needed);
    }
    Changed = true;
  }
  return Changed;
}

bool hasLaneMasks(MachineFunction &MF) {
  return any_of(instructions(MF.getFunction()), [](Instruction &I) {
    return match(&I, m_Intrinsic<Intrinsic::amdgcn_inverse_ballot>());
  });
}

/// Rather than keep a result in a register, LLVM may repeat the instruction at a use, where other
/// lanes are active. That changes a DPP instruction, and an mbcnt whose mask turns out to be exec.
bool pinAgainstRepeating(MachineInstr &MI) {
  return MI.getDesc().isRematerializable() &&
         (isAnyOf(MI, {Opcode::Dpp, Opcode::Dpp8}) ||
          (is(MI, Opcode::CountBelow) && MI.getOperand(1).isReg())) &&
         pin(MI);
}

/// LLVM takes any vector instruction for a compare, which leaves inactive lanes' bits clear. A loop
/// that exits on a mask from v_readfirstlane would then switch those lanes on.
bool hideMaskOfLoopExit(MachineInstr &MI) {
  if (!is(MI, Opcode::LoopExit) || !MI.getOperand(1).isReg())
    return false;
  const MachineInstr *Mask = MI.getMF()->getRegInfo().getUniqueVRegDef(MI.getOperand(1).getReg());
  if (!Mask || !isAnyOf(*Mask, {Opcode::ReadLane, Opcode::ReadFirstLane}))
    return false;
  copyBefore(MI.getOperand(1));
  return true;
}

/// Where LLVM shortens a register's life around an else, it takes an undefined operand for a read of
/// the register. This gives such an operand a register of its own.
bool detachUndefinedUses(MachineInstr &MI) {
  MachineRegisterInfo &Registers = MI.getMF()->getRegInfo();
  // LLVM has yet to follow the others to their users, and remove them.
  auto HoldsValue = [](const MachineInstr *Definition) {
    return Definition && (!Definition->isTransient() ||
                          any_of(Definition->all_uses(), [](auto &Use) { return !Use.isUndef(); }));
  };
  bool Changed = false;
  for (MachineOperand &Use : MI.all_uses())
    if (Use.isUndef() && !Use.isTied() && !MI.isPHI() && Use.getReg().isVirtual() &&
        HoldsValue(Registers.getUniqueVRegDef(Use.getReg()))) {
      Use.setReg(Registers.cloneVirtualRegister(Use.getReg()));
      Changed = true;
    }
  return Changed;
}

bool reachesPhi(Register Value, const MachineRegisterInfo &Registers) {
  return Value.isVirtual() &&
         any_of(Registers.use_nodbg_instructions(Value), [&](const MachineInstr &User) {
           return User.isPHI() ||
                  (User.isCopy() && reachesPhi(User.getOperand(0).getReg(), Registers));
         });
}

/// LLVM renames a copy of exec that has one reader to exec, even if a phi gives that register other
/// values too. It leaves a move alone.
bool moveExecForPhi(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  const TargetRegisterInfo &Registers = *MF.getSubtarget().getRegisterInfo();
  if (!MI.isFullCopy() || !MI.getOperand(1).getReg().isPhysical() ||
      !StringRef(Registers.getName(MI.getOperand(1).getReg())).starts_with("EXEC") ||
      !reachesPhi(MI.getOperand(0).getReg(), MF.getRegInfo()))
    return false;
  const TargetRegisterClass *Class = MF.getRegInfo().getRegClass(MI.getOperand(0).getReg());
  bool IsWide = Registers.getRegSizeInBits(*Class) == 64;
  Opcode Move = Registers.isDivergentRegClass(Class)
                    ? (IsWide ? Opcode::VectorMove64 : Opcode::VectorMove)
                    : (IsWide ? Opcode::MaskMove : Opcode::ScalarMove);
  const TargetInstrInfo &Info = *MF.getSubtarget().getInstrInfo();
  // gfx90a's phis may be of a class that takes in AGPRs, which a move cannot write.
  if (StringRef Name = Registers.getRegClassName(Class); Name.consume_front("AV_"))
    MF.getRegInfo().setRegClass(
        MI.getOperand(0).getReg(),
        registerClassNamed(IsWide ? ("VReg_" + Name).str() : "VGPR_32", MF));
  MI.setDesc(Info.get(Toolchain::get().numberOf(Move)));
  while (MI.getNumOperands() > 2)
    MI.removeOperand(MI.getNumOperands() - 1);
  MI.addImplicitDefUseOperands(MF);
  return true;
}

bool shieldLanes(MachineFunction &MF, const Target &) {
  bool HasMasks = hasLaneMasks(MF);
  // Without optimisation, the later pass does not run.
  bool IsLast = MF.getTarget().getOptLevel() == CodeGenOptLevel::None;
  bool Changed = mendEach(MF, mendOperandClasses);
  Changed |= mendEach(MF, [&](MachineInstr &MI) {
    return pinLaneMove(MI) || (HasMasks && clearKillsOfCopiedConstant(MI, MF.getRegInfo())) ||
           (IsLast && hideMaskOfLoopExit(MI));
  });
  return Changed;
}

bool shieldForAllocation(MachineFunction &MF, const Target &) {
  bool HasElse = any_of(MF, [](const MachineBasicBlock &Block) {
    return any_of(Block.terminators(), [](auto &MI) { return is(MI, Opcode::Else); });
  });
  bool Changed = HasElse && mendEach(MF, detachUndefinedUses);
  Changed |= mendEach(MF, moveExecForPhi);
  Changed |= mendEach(MF, pinAgainstRepeating);
  return mendEach(MF, hideMaskOfLoopExit) || Changed;
}

bool widenLiterals(MachineFunction &MF, const Target &) { return mendEach(MF, widenLiteral); }

} // namespace

Pass *createLaneShieldPass() { return new MachineRule<Rule::LaneShield, shieldLanes>(); }
Pass *createLateLaneShieldPass() {
  return new MachineRule<Rule::LaneShield, shieldForAllocation>();
}
Pass *createMaskLiteralPass() { return new MachineRule<Rule::LaneShield, widenLiterals>(); }

} // namespace wavefold

#include "backend-passes/machine/MachineContext.h"

using namespace llvm;

namespace wavefold {

bool isAnyOf(const MachineInstr &MI, ArrayRef<Opcode> Families) {
  const Toolchain &Known = Toolchain::get();
  return any_of(Families, [&](Opcode Family) { return Known.belongsTo(MI.getOpcode(), Family); });
}

StringRef assemblyText(const MachineInstr &MI) {
  return MI.isInlineAsm() ? MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName() : "";
}

static MCRegister registerNamed(StringRef Name, const TargetRegisterInfo &RegisterInfo) {
  for (unsigned Number = 1; Number < RegisterInfo.getNumRegs(); ++Number)
    if (RegisterInfo.getName(Number) == Name)
      return Number;
  report_fatal_error("wavefold: this LLVM has no register " + Name, /*gen_crash_diag=*/false);
}

MachineContext::MachineContext(const StepInfo &Step, MachineFunction &MF, const Target &GPU)
    : StepContext(Step, MF.getFunction(), GPU), MF(MF), Registers(MF.getRegInfo()),
      RegisterInfo(*MF.getSubtarget().getRegisterInfo()), Info(*MF.getSubtarget().getInstrInfo()) {
  // Registers have the same numbers on every AMD GPU.
  static const std::tuple Named = {registerNamed("EXEC", RegisterInfo),
                                   registerNamed("EXEC_LO", RegisterInfo),
                                   registerNamed("MODE", RegisterInfo)};
  std::tie(Exec, ExecLow, Mode) = Named;
}

const TargetRegisterClass *MachineContext::registerClass(StringRef Name) const {
  for (unsigned Number = 0; Number < RegisterInfo.getNumRegClasses(); ++Number)
    if (const TargetRegisterClass *Class = RegisterInfo.getRegClass(Number);
        RegisterInfo.getRegClassName(Class) == Name)
      return Class;
  report_fatal_error("wavefold: this LLVM has no register class " + Name, /*gen_crash_diag=*/false);
}

bool MachineContext::isVector(Register R) const {
  return RegisterInfo.isDivergentRegClass(R.isVirtual() ? Registers.getRegClass(R)
                                                        : RegisterInfo.getMinimalPhysRegClass(R));
}

unsigned MachineContext::widthOf(const MachineOperand &Operand) const {
  return Operand.getSubReg()
             ? RegisterInfo.getSubRegIdxSize(Operand.getSubReg())
             : unsigned(RegisterInfo.getRegSizeInBits(*Registers.getRegClass(Operand.getReg())));
}

MachineInstr *MachineContext::definitionOf(const MachineOperand &Operand) const {
  return Operand.isReg() && Operand.getReg().isVirtual()
             ? Registers.getUniqueVRegDef(Operand.getReg())
             : nullptr;
}

std::optional<uint32_t> MachineContext::constantOf(const MachineOperand &Operand) const {
  if (Operand.isImm())
    return Operand.getImm();
  const MachineInstr *Move = definitionOf(Operand);
  if (!Move || Operand.getSubReg() || Move->getNumExplicitOperands() != 2 ||
      !Move->getOperand(1).isImm() ||
      !(is(*Move, Opcode::ScalarMove) || Toolchain::get().stemOf(Move->getOpcode()) == "V_MOV_B32"))
    return std::nullopt;
  return Move->getOperand(1).getImm();
}

bool MachineContext::has(function_ref<bool(const MachineInstr &)> Test) const {
  return any_of(MF, [&](const MachineBasicBlock &Block) { return any_of(Block, Test); });
}

void MachineContext::copyBefore(MachineOperand &Use) const {
  MachineInstr &User = *Use.getParent();
  Register Copy = Registers.cloneVirtualRegister(Use.getReg());
  BuildMI(*User.getParent(), User, User.getDebugLoc(), Info.get(TargetOpcode::COPY), Copy)
      .addReg(Use.getReg());
  Registers.clearKillFlags(Use.getReg());
  Use.setReg(Copy);
}

void MachineContext::insertTag(MachineBasicBlock &Block, MachineBasicBlock::iterator Before,
                               StringLiteral Tag) const {
  BuildMI(Block, Before, DebugLoc(), Info.get(TargetOpcode::INLINEASM))
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a literal ends with a null.
      .addExternalSymbol(Tag.data())
      .addImm(InlineAsm::Extra_HasSideEffects);
}

void MachineContext::mendEach(function_ref<bool(MachineInstr &)> Mend) {
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (Mend(MI))
        mended(MI);
}

} // namespace wavefold

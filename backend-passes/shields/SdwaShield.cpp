// sdwa-shield: keeps LLVM's SDWA peephole from the folds that it gets wrong.
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/machine/VectorOp.h"
#include "backend-passes/shields/CopyBefore.h"
#include "backend-passes/shields/Shields.h"
#include "lowering/Remarks.h"

using namespace llvm;

namespace wavefold::machine {
namespace {

class SdwaShield {
public:
  SdwaShield(MachineFunction &MF, const Target &GPU)
      : MF(MF), GPU(GPU), Info(*MF.getSubtarget().getInstrInfo()), Table(Opcodes::get(Info)),
        Registers(MF.getRegInfo()) {}

  bool run() {
    bool Changed = false;
    for (MachineBasicBlock &Block : MF)
      for (MachineInstr &User : Block) {
        if (!is(User, Opcode::Vector))
          continue;
        for (MachineOperand &Use : User.explicit_uses())
          if (const char *Fault = faultOf(Use)) {
            remarkRewritten(Rule::SdwaShield, MF.getFunction(), User.getDebugLoc(), Fault);
            copyBefore(Use);
            Changed = true;
          }
      }
    return Changed;
  }

private:
  /// Without its encoding.
  StringRef nameOf(const MachineInstr &MI) const {
    StringRef Name = Info.getName(MI.getOpcode());
    return Name.ends_with("_e32") || Name.ends_with("_e64") ? Name.drop_back(4) : Name;
  }

  std::optional<uint32_t> constantAt(const MachineInstr &MI, unsigned Index) const {
    return Table.constantOf(MI.getOperand(Index), Registers);
  }

  /// Whether the peephole takes \p MI for a select with sign extension.
  bool extendsSign(const MachineInstr &MI) const {
    if (is(MI, Opcode::ExtractSigned))
      return constantAt(MI, 2).value_or(1) % 8 == 0 && constantAt(MI, 3).value_or(1) % 8 == 0;
    if (is(MI, Opcode::ShiftSigned32))
      return constantAt(MI, 1) == 16u || constantAt(MI, 1) == 24u;
    return is(MI, Opcode::ShiftSigned16) && constantAt(MI, 1) == 8u;
  }

  /// An opcode's name ends in the type of its sources.
  bool readsOnlyLowHalf(const MachineOperand &Use) const {
    const MachineInstr &User = *Use.getParent();
    if (is(User, Opcode::And32))
      return constantAt(User, 1).value_or(constantAt(User, 2).value_or(~0u)) <= 0xffff;
    if (is(User, Opcode::ShiftLeft32))
      return Use.getOperandNo() == 1 || constantAt(User, 1).value_or(0) % 32 >= 16;
    return nameOf(User).ends_with("16");
  }

  const MachineInstr *definitionOf(const MachineOperand &Use) const {
    return Use.isReg() && Use.getReg().isVirtual() ? Registers.getUniqueVRegDef(Use.getReg())
                                                   : nullptr;
  }

  /// The instruction whose result \p Use has, shifted left by whole bytes.
  const MachineInstr *shiftedProducer(const MachineOperand &Use) const {
    const MachineInstr *Shift = definitionOf(Use);
    return Shift && is(*Shift, Opcode::ShiftLeft) && constantAt(*Shift, 1).value_or(1) % 8 == 0
               ? definitionOf(Shift->getOperand(2))
               : nullptr;
  }

  /// Those sources' instructions that the peephole may take for a select.
  SmallVector<const MachineInstr *, 2> selectsRead(const MachineInstr &MI) const {
    SmallVector<const MachineInstr *, 2> Selects;
    for (const MachineOperand &Source : MI.explicit_uses())
      if (const MachineInstr *Select = definitionOf(Source);
          Select && isAnyOf(*Select, {Opcode::And32, Opcode::ShiftRight, Opcode::ShiftSigned,
                                      Opcode::Extract}))
        Selects.push_back(Select);
    return Selects;
  }

  /// For an or of two shifted results, the peephole's second round writes the first into the register
  /// of the second. If it then also folds a select into the second, it reads freed memory. A select
  /// waits for that round if it is shifted left itself, or reads another select.
  bool isKeptWhileRewritten(const MachineOperand &Use) const {
    const MachineInstr &Or = *Use.getParent();
    if (!is(Or, Opcode::Or32) || Use.getOperandNo() != 2 || !shiftedProducer(Or.getOperand(1)))
      return false;
    const MachineInstr *Second = shiftedProducer(Use);
    return Second && any_of(selectsRead(*Second), [&](const MachineInstr *Select) {
             return is(*Second, Opcode::ShiftLeft) || !selectsRead(*Select).empty();
           });
  }

  const char *faultOf(const MachineOperand &Use) const {
    const MachineInstr *Definition = definitionOf(Use);
    if (!Definition || !Table.hasSdwaTwin(nameOf(*Use.getParent())))
      return nullptr;
    StringRef Reader = nameOf(*Use.getParent());

    // The peephole reads the dst_sel of both operands of an or, and a comparison has none.
    if (is(*Use.getParent(), Opcode::Or32) && is(*Definition, Opcode::Compare))
      return "kept LLVM from crashing on an or of a lane mask";
    if (isKeptWhileRewritten(Use))
      return "kept LLVM from losing one side of an or of two shifted results";
    if (!extendsSign(*Definition))
      return nullptr;
    // A float operand has no sign extension: its modifier negates.
    if (Reader.ends_with("_F32") || Reader.ends_with("_F16"))
      return "kept LLVM from folding a sign extension into a float operand";
    // Instruction selection has counted on the zeros above the 16 bits.
    if (is(*Definition, Opcode::ShiftSigned16) && GPU.zeroesHighHalf() && !readsOnlyLowHalf(Use))
      return "kept LLVM from extending a 16-bit shift's sign to 32 bits";
    return nullptr;
  }

  MachineFunction &MF;
  const Target &GPU;
  const TargetInstrInfo &Info;
  const Opcodes &Table;
  MachineRegisterInfo &Registers;
};

bool shield(MachineFunction &MF, const Target &GPU) {
  return mayUseSdwa(MF, GPU) && SdwaShield(MF, GPU).run();
}

} // namespace
} // namespace wavefold::machine

Pass *wavefold::createSdwaShieldPass() {
  return new MachineRule<Rule::SdwaShield, machine::shield>();
}

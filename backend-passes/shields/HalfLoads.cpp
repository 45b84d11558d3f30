// The shield for loads of 16 bits. On GFX11 one may disturb the other half of its register while it is
// under way, and LLVM waits for each half apart.
#include "backend-passes/machine/MachineContext.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;

namespace wavefold {

/// The VGPR of which \p Operand is a half, or none.
static MCRegister wholeOf(const MachineOperand &Operand, const TargetRegisterInfo &Info) {
  if (!Operand.isReg() || !Operand.getReg().isPhysical())
    return {};
  if (StringRef Name = Info.getName(Operand.getReg());
      Name.starts_with("VGPR") && (Name.ends_with("_LO16") || Name.ends_with("_HI16")))
    for (MCRegister Around : Info.superregs(Operand.getReg()))
      if (!StringRef(Info.getName(Around)).contains('_'))
        return Around;
  return {};
}

void awaitWholeRegisters(MachineContext &Context) {
  SmallDenseSet<unsigned> HalfLoaded;
  SmallVector<std::pair<MachineInstr *, MCRegister>> Accesses;
  for (MachineBasicBlock &Block : Context.MF)
    for (MachineInstr &MI : Block.instrs())
      for (const MachineOperand &Operand : MI.explicit_operands())
        if (MCRegister Whole = wholeOf(Operand, Context.RegisterInfo);
            Whole && !MI.isMetaInstruction()) {
          Accesses.emplace_back(&MI, Whole);
          if (MI.mayLoad() && Operand.isDef())
            HalfLoaded.insert(Whole);
        }
  for (auto [MI, Whole] : Accesses) {
    if (!HalfLoaded.contains(Whole))
      continue;
    MachineInstr *Reader = MI;
    // LLVM does not wait for the implicit operands of a load or a store.
    if (MI->mayLoadOrStore()) {
      MachineBasicBlock::iterator First = getBundleStart(MI->getIterator());
      Context.insertTag(*MI->getParent(), First);
      Reader = &*std::prev(First);
    }
    MachineInstrBuilder(Context.MF, Reader).addReg(Whole, RegState::Implicit | RegState::Undef);
    Context.mended(*MI);
  }
}

} // namespace wavefold

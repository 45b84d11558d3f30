// The part of lane-shield for reads of a part of a register that is not there.
#include "backend-passes/Faults.h"
#include "backend-passes/machine/MachineRule.h"
#include "backend-passes/shields/Shields.h"
#include "llvm/CodeGen/DetectDeadLanes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace wavefold {
namespace {

bool readsPart(const MachineOperand &Use) {
  return Use.getSubReg() && Use.getReg().isVirtual() && !Use.isUndef();
}

/// The index of a subregister, or 0 for the whole of \p Class.
unsigned partAt(unsigned Offset, unsigned Size, const TargetRegisterClass &Class,
                const TargetRegisterInfo &Registers) {
  if (Registers.getRegSizeInBits(Class) != Size)
    for (unsigned Index = 1; Index < Registers.getNumSubRegIndices(); ++Index)
      if (Registers.getSubRegIdxOffset(Index) == Offset &&
          Registers.getSubRegIdxSize(Index) == Size)
        return Index;
  return 0;
}

/// Only a vector register has an upper half. LLVM reads that of any value which it takes to differ
/// between lanes, even if it has put the value in a scalar register.
bool copyScalarsForUpperHalves(MachineInstr &MI) {
  MachineFunction &MF = *MI.getMF();
  MachineRegisterInfo &Values = MF.getRegInfo();
  const TargetRegisterInfo &Registers = *Values.getTargetRegisterInfo();
  bool Changed = false;
  for (MachineOperand &Use : MI.all_uses()) {
    if (!readsPart(Use) || MI.isPHI())
      continue;
    const TargetRegisterClass &Class = *Values.getRegClass(Use.getReg());
    unsigned Offset = Registers.getSubRegIdxOffset(Use.getSubReg());
    if (Offset % 32 != 16 || Registers.isDivergentRegClass(&Class))
      continue;
    const TargetRegisterClass *Vectors = registerClassNamed("VGPR_32", MF);
    Register Word = Values.createVirtualRegister(Vectors);
    // LLVM would look through a plain copy.
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(Toolchain::get().numberOf(Opcode::VectorMove)),
            Word)
        .addReg(Use.getReg(), {}, partAt(Offset - 16, 32, Class, Registers));
    Use.setReg(Word);
    Use.setSubReg(partAt(16, 16, *Vectors, Registers));
    Changed = true;
  }
  return Changed;
}

bool mendUpperHalves(MachineFunction &MF, const Target &) {
  return hasFault(Fault::ScalarUpperHalf) && mendEach(MF, copyScalarsForUpperHalves);
}

bool joinsUndefinedPart(const MachineInstr &MI) {
  return (MI.isRegSequence() || MI.isInsertSubreg()) &&
         any_of(MI.all_uses(), std::mem_fn(&MachineOperand::isUndef));
}

/// LLVM marks an undefined scalar that goes into a vector register as such, but not the reads of that
/// part. Its analysis finds them when it is asked again.
bool markUndefinedParts(MachineFunction &MF, const Target &) {
  if (none_of(MF, [](const MachineBasicBlock &Block) { return any_of(Block, joinsUndefinedPart); }))
    return false;
  const TargetRegisterInfo &Registers = *MF.getSubtarget().getRegisterInfo();
  DeadLaneDetector Parts(&MF.getRegInfo(), &Registers);
  Parts.computeSubRegisterLaneBitInfo();
  return mendEach(MF, [&](MachineInstr &MI) {
    bool Changed = false;
    for (MachineOperand &Use : MI.all_uses())
      if (readsPart(Use) && (Parts.getVRegInfo(Use.getReg().virtRegIndex()).DefinedLanes &
                             Registers.getSubRegIndexLaneMask(Use.getSubReg()))
                                .none()) {
        Use.setIsUndef();
        Changed = true;
      }
    return Changed;
  });
}

} // namespace

Pass *createUpperHalfPass() { return new MachineRule<Rule::LaneShield, mendUpperHalves>(); }
Pass *createUndefinedPartPass() { return new MachineRule<Rule::LaneShield, markUndefinedParts>(); }

} // namespace wavefold

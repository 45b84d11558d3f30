// Shields for operands that LLVM leaves in a form that their instruction cannot take.
#include "backend-passes/machine/MachineContext.h"
#include "llvm/CodeGen/DetectDeadLanes.h"

using namespace llvm;

namespace wavefold {

/// Offers \p Mend each operand of a vector instruction that is not of the class that it needs.
static void mendClasses(MachineContext &Context,
                        function_ref<bool(MachineOperand &, const TargetRegisterClass *)> Mend) {
  Context.mendEach([&](MachineInstr &MI) {
    if (!is(MI, Opcode::Vector))
      return false;
    bool Changed = false;
    for (MachineOperand &Use : MI.explicit_uses())
      if (Use.isReg() && Use.getReg().isVirtual() && !Use.getSubReg())
        if (const TargetRegisterClass *Needed =
                MI.getRegClassConstraint(Use.getOperandNo(), &Context.Info, &Context.RegisterInfo))
          Changed |= !Needed->hasSubClassEq(Context.Registers.getRegClass(Use.getReg())) &&
                     Mend(Use, Needed);
    return Changed;
  });
}

/// When LLVM lowers a phi of one mask, it gives the mask the phi's class, which includes exec.
void narrowOperandClasses(MachineContext &Context) {
  mendClasses(Context, [&](MachineOperand &Use, const TargetRegisterClass *Needed) {
    return Context.Registers.constrainRegClass(Use.getReg(), Needed) != nullptr;
  });
}

static bool copyToClass(MachineOperand &Use, const TargetRegisterClass *Needed,
                        const MachineContext &Context) {
  Context.copyBefore(Use);
  Context.Registers.setRegClass(Use.getReg(), Needed);
  return true;
}

/// When LLVM moves a multiply-add of halves to the vector unit, it leaves the addend in a scalar register.
void copyTiedOperands(MachineContext &Context) {
  mendClasses(Context, [&](MachineOperand &Use, const TargetRegisterClass *Needed) {
    return Use.isTied() && copyToClass(Use, Needed, Context);
  });
}

/// It does the same with the second operand of an absolute difference.
void copyScalarOperands(MachineContext &Context) {
  mendClasses(Context, [&](MachineOperand &Use, const TargetRegisterClass *Needed) {
    return !Context.isVector(Use.getReg()) && Context.RegisterInfo.isDivergentRegClass(Needed) &&
           copyToClass(Use, Needed, Context);
  });
}

/// When LLVM folds a constant into a multiply-add of halves, the other factor must lie in the first 128
/// registers. It does not see to that for the half of a whole register.
void copyHalvesOfFactors(MachineContext &Context) {
  Context.mendEach([&](MachineInstr &MI) {
    auto IsConstant = [&](const MachineOperand &Use) {
      return Use.isReg() && Context.constantOf(Use);
    };
    if (!is(MI, Opcode::MultiplyAdd) || none_of(MI.explicit_uses(), IsConstant))
      return false;
    bool Changed = false;
    for (MachineOperand &Use : MI.explicit_uses())
      if (Use.isReg() && Use.getReg().isVirtual() && Use.getSubReg() &&
          Context.widthOf(Use) == 16) {
        Register Half = Context.Registers.createVirtualRegister(Context.registerClass("VGPR_16"));
        BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), Context.Info.get(TargetOpcode::COPY), Half)
            .add(Use);
        Use.setReg(Half);
        Use.setSubReg(0);
        Changed = true;
      }
    return Changed;
  });
}

/// While LLVM tries to fold b into x * a + b, in doubles, it makes a literal of a, which GFX9 cannot
/// encode there. It tries only if b has one reader. The second is dead, and goes right afterwards.
void keepFactorsInRegisters(MachineContext &Context) {
  if (Context.GPU.hasVOP3Literal())
    return;
  Context.mendEach([&](MachineInstr &MI) {
    if (!is(MI, Opcode::MultiplyAdd))
      return false;
    const MachineInstr *Last = nullptr;
    bool HasWideConstant = false;
    for (const MachineOperand &Use : MI.explicit_uses())
      if (Use.isReg() && Use.getReg().isVirtual()) {
        HasWideConstant |= Last && is(*Last, Opcode::AnyMaskMove);
        Last = Context.definitionOf(Use);
      }
    if (!HasWideConstant || !Last || !(Last->isMoveImmediate() || Last->isCopy()))
      return false;
    Register Addend = Last->getOperand(0).getReg();
    BuildMI(*MI.getParent(), std::next(MI.getIterator()), MI.getDebugLoc(),
            Context.Info.get(TargetOpcode::COPY), Context.Registers.cloneVirtualRegister(Addend))
        .addReg(Addend);
    Context.Registers.clearKillFlags(Addend);
    return true;
  });
}

/// Where LLVM shortens a register's life around an else, it takes an undefined operand for a read of
/// the register. This gives such an operand a register of its own.
void detachUndefinedUses(MachineContext &Context) {
  if (!Context.has([](const MachineInstr &MI) { return is(MI, Opcode::Else); }))
    return;
  // LLVM has yet to follow the others to their users, and remove them.
  auto HoldsValue = [](const MachineInstr *Definition) {
    return Definition && (!Definition->isTransient() ||
                          any_of(Definition->all_uses(), [](auto &Use) { return !Use.isUndef(); }));
  };
  Context.mendEach([&](MachineInstr &MI) {
    bool Changed = false;
    for (MachineOperand &Use : MI.all_uses())
      if (Use.isUndef() && !Use.isTied() && !MI.isPHI() && HoldsValue(Context.definitionOf(Use))) {
        Use.setReg(Context.Registers.cloneVirtualRegister(Use.getReg()));
        Changed = true;
      }
    return Changed;
  });
}

/// Offers \p Mend each read of a part of a register.
static void mendParts(MachineContext &Context, function_ref<bool(MachineOperand &)> Mend) {
  Context.mendEach([&](MachineInstr &MI) {
    bool Changed = false;
    for (MachineOperand &Use : MI.all_uses())
      Changed |= Use.getSubReg() && Use.getReg().isVirtual() && !Use.isUndef() && Mend(Use);
    return Changed;
  });
}

/// The index of a subregister, or 0 for the whole of \p Value.
static unsigned partAt(unsigned Offset, unsigned Size, Register Value,
                       const MachineContext &Context) {
  const TargetRegisterInfo &Parts = Context.RegisterInfo;
  if (Parts.getRegSizeInBits(Value, Context.Registers) != Size)
    for (unsigned Index = 1; Index < Parts.getNumSubRegIndices(); ++Index)
      if (Parts.getSubRegIdxOffset(Index) == Offset && Parts.getSubRegIdxSize(Index) == Size)
        return Index;
  return 0;
}

/// Only a vector register has an upper half. LLVM reads that of any value which it takes to differ
/// between lanes, even if it has put the value in a scalar register.
void copyScalarsForUpperHalves(MachineContext &Context) {
  mendParts(Context, [&](MachineOperand &Use) {
    MachineInstr &MI = *Use.getParent();
    unsigned Offset = Context.RegisterInfo.getSubRegIdxOffset(Use.getSubReg());
    if (MI.isPHI() || Offset % 32 != 16 || Context.isVector(Use.getReg()))
      return false;
    Register Word = Context.Registers.createVirtualRegister(Context.registerClass("VGPR_32"));
    // LLVM would look through a plain copy.
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), Context.form(Opcode::VectorMove), Word)
        .addReg(Use.getReg(), {}, partAt(Offset - 16, 32, Use.getReg(), Context));
    Use.setReg(Word);
    Use.setSubReg(partAt(16, 16, Word, Context));
    return true;
  });
}

/// When LLVM moves the copy of an upper half into a scalar to the vector unit, it forgets which half.
void shiftCopiedUpperHalves(MachineContext &Context) {
  mendParts(Context, [&](MachineOperand &Use) {
    MachineInstr &MI = *Use.getParent();
    unsigned Offset = Context.RegisterInfo.getSubRegIdxOffset(Use.getSubReg());
    if (!MI.isCopy() || Offset % 32 != 16 || !Context.isVector(Use.getReg()) ||
        Context.isVector(MI.getOperand(0).getReg()))
      return false;
    Register Half = Context.Registers.createVirtualRegister(Context.registerClass("VGPR_32"));
    BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), Context.form(Opcode::VectorShift), Half)
        .addImm(16)
        .addReg(Use.getReg(), {}, partAt(Offset - 16, 32, Use.getReg(), Context));
    Use.setReg(Half);
    Use.setSubReg(0);
    return true;
  });
}

/// LLVM marks an undefined scalar that goes into a vector register as such, but not the reads of that
/// part. Its analysis finds them when it is asked again.
void markUndefinedParts(MachineContext &Context) {
  if (!Context.has([](const MachineInstr &MI) {
        return (MI.isRegSequence() || MI.isInsertSubreg()) &&
               any_of(MI.all_uses(), std::mem_fn(&MachineOperand::isUndef));
      }))
    return;
  DeadLaneDetector Parts(&Context.Registers, &Context.RegisterInfo);
  Parts.computeSubRegisterLaneBitInfo();
  mendParts(Context, [&](MachineOperand &Use) {
    LaneBitmask Defined = Parts.getVRegInfo(Use.getReg().virtRegIndex()).DefinedLanes;
    Use.setIsUndef((Defined & Context.RegisterInfo.getSubRegIndexLaneMask(Use.getSubReg())).none());
    return Use.isUndef();
  });
}

} // namespace wavefold

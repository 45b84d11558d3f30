// What a rule or a shield is given to rewrite the machine code of one function.
#pragma once

#include "backend-passes/common/Toolchain.h"
#include "isa/AssemblyTags.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace wavefold {

bool isAnyOf(const llvm::MachineInstr &MI, llvm::ArrayRef<Opcode> Families);
inline bool is(const llvm::MachineInstr &MI, Opcode Family) { return isAnyOf(MI, Family); }
/// Empty for all but inline assembly.
llvm::StringRef assemblyText(const llvm::MachineInstr &MI);

class MachineContext : public StepContext {
public:
  MachineContext(const StepInfo &Step, llvm::MachineFunction &MF, const Target &GPU);

  llvm::MachineFunction &MF;
  llvm::MachineRegisterInfo &Registers;
  const llvm::TargetRegisterInfo &RegisterInfo;
  const llvm::TargetInstrInfo &Info;
  /// All 64 bits of exec, its low half, and the register of the float mode.
  llvm::MCRegister Exec, ExecLow, Mode;

  const llvm::MCInstrDesc &form(Opcode Id) const { return Info.get(Toolchain::get().numberOf(Id)); }
  const llvm::TargetRegisterClass *registerClass(llvm::StringRef Name) const;
  bool isExec(llvm::Register R) const {
    return R.isPhysical() && RegisterInfo.regsOverlap(R, Exec);
  }
  /// Whether it has a value for each lane.
  bool isVector(llvm::Register R) const;
  /// The bits that an operand in a virtual register takes.
  unsigned widthOf(const llvm::MachineOperand &Operand) const;
  /// Null for all but a virtual register with one definition.
  llvm::MachineInstr *definitionOf(const llvm::MachineOperand &Operand) const;
  /// The value of an immediate, or of a register that a move gave one.
  std::optional<uint32_t> constantOf(const llvm::MachineOperand &Operand) const;
  bool has(llvm::function_ref<bool(const llvm::MachineInstr &)> Test) const;

  /// Hides an operand from those of LLVM's passes that do not look through a copy. Later ones remove it.
  void copyBefore(llvm::MachineOperand &Use) const;
  /// Inserts a comment, which no pass moves or removes.
  void insertTag(llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::iterator Before,
                 llvm::StringLiteral Tag = AssemblyTag) const;

  /// An optional rule asks this before each rewrite. It gives the remark.
  [[nodiscard]] bool mayRewrite(const llvm::MachineInstr &At, const llvm::Twine &What) {
    return announce(At.getDebugLoc(), What);
  }
  /// A shield gives its row's remark once in a function, as some mend hundreds of instructions.
  void mended(const llvm::MachineInstr &At) {
    Changed = Changed || announce(At.getDebugLoc(), Step.Remark);
  }
  /// \p Mend says whether it has mended the instruction.
  void mendEach(llvm::function_ref<bool(llvm::MachineInstr &)> Mend);
};

} // namespace wavefold

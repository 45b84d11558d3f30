// One block of SSA machine code, and the edits that the SDWA rewrites make to it.
#pragma once

#include "backend-passes/machine/VectorOp.h"

namespace wavefold::machine {

class SdwaEditor {
public:
  SdwaEditor(llvm::MachineBasicBlock &Block, MachineContext &Context);

  MachineContext &Context;

  /// Visits the block's instructions from the last, skipping those erased on the way.
  void forEachOp(llvm::function_ref<void(llvm::MachineInstr &, const VectorOp &)> Visit);

  /// Leaves out 16-bit instructions where they have no SDWA form and keep the other half.
  std::optional<VectorOp> decode(const llvm::MachineInstr &MI) const;
  std::optional<uint32_t> constantOf(const Source &S) const;
  bool isVector(const llvm::MachineOperand &Value) const;
  /// The instruction that computes \p Value for one user alone, if it could as well run at \p At.
  llvm::MachineInstr *movableDefinition(const llvm::MachineOperand &Value,
                                        const llvm::MachineInstr &At) const;

  /// Whether \p Op has an SDWA form that takes its sources.
  bool fitsSdwa(const VectorOp &Op) const;
  /// SDWA takes no immediates: how many of them need a new s_mov.
  unsigned movesNeededFor(llvm::ArrayRef<VectorOp> Ops) const;

  /// These write in front of \p At and give the result. \p Rest supplies the bytes not written.
  llvm::MachineOperand writeSdwa(llvm::MachineInstr &At, const VectorOp &Op,
                                 const llvm::MachineOperand *Rest = nullptr);
  llvm::MachineOperand writePlain(llvm::MachineInstr &At, const VectorOp &Op);

  /// Makes the instruction written for \p New define the result of \p Root. Erases \p Root, and
  /// then \p Dead in order.
  void replace(llvm::MachineInstr &Root, const llvm::MachineOperand &New,
               llvm::ArrayRef<llvm::MachineInstr *> Dead);

private:
  llvm::MachineInstrBuilder start(llvm::MachineInstr &At, unsigned Opcode);
  void addSource(llvm::MachineInstrBuilder &New, const llvm::MachineOperand &Value);
  llvm::Register scalarHolding(uint32_t Constant);
  void erase(llvm::MachineInstr &MI);

  llvm::MachineBasicBlock &Block;
  llvm::MachineRegisterInfo &Registers = Context.Registers;
  /// Instructions with the same number run under the same exec mask and float mode.
  llvm::DenseMap<const llvm::MachineInstr *, unsigned> Stretch;
  /// The key is wide because the map reserves its two highest values.
  llvm::DenseMap<uint64_t, llvm::MachineInstr *> ScalarConstants;
};

} // namespace wavefold::machine

// What the passes need of the LLVM that has loaded them, looked up once: opcodes, and the passes
// that they follow. A rule for which something is missing does not run.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <atomic>
#include <string>
#include <vector>

namespace llvm {
class MachineFunction;
class MachineInstr;
class TargetRegisterClass;
} // namespace llvm

namespace wavefold {

enum class Opcode {
#define WAVEFOLD_OPCODE(Id, ...) Id,
#include "backend-passes/Opcodes.def"
};

class Toolchain {
public:
  static const Toolchain &get();
  Toolchain(llvm::ArrayRef<llvm::StringRef> OpcodeNames,
            llvm::function_ref<bool(llvm::StringRef)> HasPass);

  /// Whether the user leaves the rule on in \p F, and the rule and every shield that it depends on
  /// can run. The first time that something is missing for a rule, this warns.
  bool mayRun(Rule Id, const llvm::Function &F) const;
  bool lacksNothingFor(Rule Id) const { return Missing[static_cast<unsigned>(Id)].empty(); }

  bool belongsTo(unsigned Number, Opcode Family) const {
    return Families[Number] >> static_cast<unsigned>(Family) & 1;
  }
  /// LLVM's number for an opcode that is no family.
  unsigned numberOf(Opcode Id) const { return Numbers[static_cast<unsigned>(Id)]; }

private:
  /// For each of LLVM's opcodes, one bit for each of ours that matches it.
  std::vector<uint64_t> Families;
  std::vector<unsigned> Numbers;
  /// For each rule, what this LLVM lacks, or nothing.
  std::vector<std::string> Missing;
  mutable std::vector<std::atomic<bool>> Warned;
};

const llvm::TargetRegisterClass *registerClassNamed(llvm::StringRef Name,
                                                    const llvm::MachineFunction &MF);

bool isAnyOf(const llvm::MachineInstr &MI, llvm::ArrayRef<Opcode> Families);
inline bool is(const llvm::MachineInstr &MI, Opcode Family) { return isAnyOf(MI, Family); }

} // namespace wavefold

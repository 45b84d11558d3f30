// What the passes need of the LLVM that has loaded them, looked up once: opcodes, and the passes
// that they follow. A step for which something is missing does not run.
#pragma once

#include "backend-passes/common/Steps.h"
#include "llvm/ADT/StringMap.h"
#include <bitset>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace wavefold {

class Toolchain {
public:
  static const Toolchain &get();
  Toolchain(std::vector<llvm::StringRef> OpcodeNames,
            llvm::function_ref<bool(llvm::StringRef)> HasPass);

  /// Whether the user leaves the rule on in \p F, and the rule and every shield that it depends on
  /// can run. The first time that something is missing for a rule, this warns.
  bool mayRun(Rule Id, const llvm::Function &F) const;
  /// The same for a step, which may be the shield of one fault.
  bool mayRun(const PipelineStep &Step, const llvm::Function &F) const;
  bool lacksNothingFor(Rule Id) const { return !Missing.contains(infoOf(Id).Name); }

  bool belongsTo(unsigned Number, Opcode Family) const { return Families[Number][size_t(Family)]; }
  /// LLVM's number for an opcode that is no family.
  unsigned numberOf(Opcode Id) const { return Numbers[size_t(Id)]; }

  /// The name without _e32, _e64 or _sdwa.
  llvm::StringRef stemOf(unsigned Number) const;
  /// The numbers of a vector instruction's forms, with 0 for one that it lacks.
  struct Encodings {
    unsigned Short = 0, Long = 0, Sdwa = 0;
  };
  Encodings encodingsOf(llvm::StringRef Stem) const;

private:
  bool lacksNothing(llvm::StringRef Name, const llvm::Function &F) const;

  std::vector<llvm::StringRef> Names;
  /// For each of LLVM's opcodes, those of ours that match it.
  std::vector<std::bitset<size_t(Opcode::Count)>> Families;
  std::vector<unsigned> Numbers;
  /// What this LLVM lacks, by the name of the rule or the fault that needs it.
  llvm::StringMap<std::string> Missing;

  // A linker may generate code on several threads.
  mutable std::mutex Lock;
  mutable std::set<llvm::StringRef> Warned;
  mutable std::once_flag HasEncodings;
  mutable llvm::StringMap<Encodings> ByStem;
};

} // namespace wavefold

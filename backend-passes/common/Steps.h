// The rows of PassOrder.def and Faults.def, as data.
#pragma once

#include "lowering/Step.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace wavefold {

class MachineContext;
class RuleContext;

enum class Opcode {
#define WAVEFOLD_OPCODE(Id, Name) Id,
#include "backend-passes/Opcodes.def"
  Count
};

/// A function, which works on IR or on machine code, and the opcodes that it names.
struct Work {
  void (*OnIR)(RuleContext &) = nullptr;
  void (*OnMachineCode)(MachineContext &) = nullptr;
  llvm::SmallVector<Opcode, 4> Needs = {};
};

struct Fault {
  llvm::StringRef Name;
  Rule Shield;
  unsigned FirstLLVM, LastLLVM, Stages;
  llvm::StringRef Remark;
  Work Mend = {};
  llvm::SmallVector<Rule, 6> Dependents = {};

  /// Whether the LLVM that wavefold was built for may have it.
  bool isPresent() const;
};

struct PipelineStep : StepInfo {
  Work Does;
  /// Null for a rule's step.
  const Fault *Mends = nullptr;
};

llvm::ArrayRef<Fault> allFaults();
/// In their order, without the shields of faults that this LLVM lacks.
llvm::ArrayRef<PipelineStep> allSteps();

inline auto stepsOf(Stage When) {
  return llvm::make_filter_range(allSteps(),
                                 [When](const PipelineStep &S) { return S.When == When; });
}

} // namespace wavefold

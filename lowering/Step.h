// One run of a rule or a shield on one function: where it runs, and how it reports.
#pragma once

#include "lowering/Rule.h"
#include "lowering/Target.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class DebugLoc;
} // namespace llvm

namespace wavefold {
namespace stage {

/// backend-passes/PassOrder.def describes each. They are bits, as a shield may run in several.
enum Stage : unsigned {
  // In the optimiser.
  Start = 1u << 0,
  Link = 1u << 1,
  Inlined = 1u << 2,
  BeforeAttributor = 1u << 3,
  Trees = 1u << 4,
  Facts = 1u << 5,
  Late = 1u << 6,
  Final = 1u << 7,
  Atomics = 1u << 8,
  Barriers = 1u << 9,
  // Around single passes of the optimiser.
  BeforeSimplifyCFG = 1u << 10,
  AfterSimplifyCFG = 1u << 11,
  BeforeInstCombine = 1u << 12,
  AfterInstCombine = 1u << 13,
  BeforeVoteFolding = 1u << 14,
  // In the code generator, on IR.
  CodeGen = 1u << 15,
  ForGlobalISel = 1u << 16,
  BeforeSelection = 1u << 17,
  Structured = 1u << 18,
  // On machine code.
  BeforeCopyFixing = 1u << 19,
  AfterSelection = 1u << 20,
  BeforePeephole = 1u << 21,
  BeforeDppCombine = 1u << 22,
  BeforeSdwaPeephole = 1u << 23,
  AfterSdwaPeephole = 1u << 24,
  BeforeAllocation = 1u << 25,
  SubWords = 1u << 26,
  Fallbacks = 1u << 27,
  AfterAllocation = 1u << 28,
  BeforeShrinking = 1u << 29,
  BeforeWaits = 1u << 30,
  AfterWaits = 1u << 31,
};

inline constexpr Stage FirstOnMachineCode = BeforeCopyFixing;

} // namespace stage
using stage::Stage;

struct StepInfo {
  Stage When;
  Rule Id;
  /// What a shield says when it has mended something.
  llvm::StringRef Remark = "";
};

/// What RuleContext and MachineContext share.
class StepContext {
public:
  const Target &GPU;
  const Stage When;

  /// For a change that draws no remark.
  void markChanged() { Changed = true; }
  bool hasChanged() const { return Changed; }

protected:
  StepContext(const StepInfo &Step, const llvm::Function &Owner, const Target &GPU)
      : GPU(GPU), When(Step.When), Step(Step), Owner(Owner) {}

  /// Gives the remark. False, and no remark, if the debug counter skips an optional rule's rewrite.
  bool announce(const llvm::DebugLoc &Where, const llvm::Twine &What);

  const StepInfo Step;
  const llvm::Function &Owner;
  bool Changed = false;
};

} // namespace wavefold

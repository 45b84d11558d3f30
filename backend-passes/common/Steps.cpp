#include "backend-passes/common/Steps.h"

#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace wavefold {

// The tables name stages, rules and opcodes without their scope.
using namespace stage;
namespace unscoped {
constexpr unsigned Unmended = ~0u;
#define WAVEFOLD_RULE(Id, ...) [[maybe_unused]] constexpr Rule Id = Rule::Id;
#include "lowering/Rules.def"
#define WAVEFOLD_OPCODE(Id, Name) [[maybe_unused]] constexpr Opcode Id = Opcode::Id;
#include "backend-passes/Opcodes.def"
} // namespace unscoped

// A row also declares its function.
template <unsigned Stages>
using FunctionFor =
    std::conditional_t<(Stages < FirstOnMachineCode), void(RuleContext &), void(MachineContext &)>;
#define FIRST(Argument, ...) Argument
#define WAVEFOLD_STEP(When, Id, ...) FunctionFor<When> FIRST(__VA_ARGS__, );
#include "backend-passes/PassOrder.def"
#define WAVEFOLD_FAULT(Name, Shield, First, Last, Report, Stages, Function, ...)                   \
  FunctionFor<(Stages)> Function;
#include "backend-passes/Faults.def"

static void add(Fault &Row, void (*Function)(RuleContext &)) { Row.Mend.OnIR = Function; }
static void add(Fault &Row, void (*Function)(MachineContext &)) {
  Row.Mend.OnMachineCode = Function;
}
static void add(Fault &Row, const char *Remark) { Row.Remark = Remark; }
static void add(Fault &Row, Opcode Needed) { Row.Mend.Needs.push_back(Needed); }
static void add(Fault &Row, Rule Dependent) {
  Row.Dependents.push_back(Dependent);
  // These write the programs of reduce.
  if (Dependent == Rule::Reduce)
    Row.Dependents.append({Rule::BlockTree, Rule::WaveAtomic});
  // These write permutes and packs.
  if (Dependent == Rule::Permute)
    Row.Dependents.append({Rule::SmallCode, Rule::BfloatRound});
}

/// Puts each of the other columns where its type says.
template <class... Columns> static Fault completed(Fault Row, Columns... Each) {
  (add(Row, Each), ...);
  return Row;
}

bool Fault::isPresent() const {
  // A minor version of 0 is a snapshot, such as ROCm's, which may be older than the mend.
  unsigned LastRelease = LLVM_VERSION_MAJOR - (LLVM_VERSION_MINOR == 0);
  return FirstLLVM <= LLVM_VERSION_MAJOR && LastRelease <= LastLLVM;
}

ArrayRef<Fault> allFaults() {
  using namespace unscoped;
  static const Fault Faults[] = {
#define WAVEFOLD_FAULT(Name, Shield, First, Last, Report, Stages, ...)                             \
  completed({Name, Rule::Shield, First, Last, Stages, ""}, __VA_ARGS__),
#include "backend-passes/Faults.def"
  };
  return Faults;
}

ArrayRef<PipelineStep> allSteps() {
  static const std::vector<PipelineStep> All = [] {
    using namespace unscoped;
    std::vector<PipelineStep> Steps;
    auto AddShields = [&](Stage When) {
      for (const Fault &Row : allFaults())
        if (Row.Stages & When && Row.isPresent())
          Steps.push_back({{When, Row.Shield, Row.Remark}, Row.Mend, &Row});
    };
#define WAVEFOLD_STEP(When, Id, ...)                                                               \
  Steps.push_back({{When, Rule::Id}, completed({}, __VA_ARGS__).Mend});
#define WAVEFOLD_SHIELDS(When) AddShields(When);
#include "backend-passes/PassOrder.def"
    return Steps;
  }();
  return All;
}

} // namespace wavefold

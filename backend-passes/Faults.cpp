#include "backend-passes/Faults.h"

#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace wavefold {

bool FaultInfo::isPresent() const {
  return FirstLLVM <= LLVM_VERSION_MAJOR && LLVM_VERSION_MAJOR <= LastLLVM;
}

ArrayRef<FaultInfo> allFaults() {
  constexpr unsigned Unmended = ~0u;
  // The table names rules without their scope.
#define WAVEFOLD_RULE(Id, ...) [[maybe_unused]] constexpr Rule Id = Rule::Id;
#include "lowering/Rules.def"
  auto Row = [](StringLiteral Name, Rule Shield, unsigned First, unsigned Last, unsigned Report,
                auto... Dependents) {
    return FaultInfo{Name, Shield, First, Last, Report, {Dependents...}};
  };
  static const FaultInfo Faults[] = {
#define WAVEFOLD_FAULT(Id, ...) Row(__VA_ARGS__),
#include "backend-passes/Faults.def"
  };
  return Faults;
}

} // namespace wavefold

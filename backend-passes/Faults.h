// The table of LLVM's faults, in Faults.def.
#pragma once

#include "lowering/Rule.h"
#include "llvm/ADT/SmallVector.h"

namespace wavefold {

enum class Fault {
#define WAVEFOLD_FAULT(Id, ...) Id,
#include "backend-passes/Faults.def"
};

struct FaultInfo {
  llvm::StringLiteral Name;
  Rule Shield;
  unsigned FirstLLVM, LastLLVM;
  unsigned UpstreamReport;
  llvm::SmallVector<Rule, 6> Dependents;

  /// Whether the LLVM that wavefold was built for has the fault.
  bool isPresent() const;
};

llvm::ArrayRef<FaultInfo> allFaults();
inline bool hasFault(Fault Id) { return allFaults()[static_cast<unsigned>(Id)].isPresent(); }

} // namespace wavefold

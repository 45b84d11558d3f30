// Why a launch stopped.
#pragma once

#include "llvm/Support/Error.h"

namespace wavefold::executor {

struct Fault : llvm::ErrorInfo<Fault> {
  /// Compiler is for a hazard, which no source can cause. Executor means that it cannot run the code.
  enum Blames { Kernel, Compiler, StepLimit, Executor };

  /// An instruction, copied because the fault may outlive the code.
  struct Place {
    std::string Text;
    uint64_t Offset;
  };

  Fault(Blames Blame, std::string Reason, std::optional<Place> At, std::string Wave)
      : Blame(Blame), Reason(std::move(Reason)), At(std::move(At)), Wave(std::move(Wave)) {}
  bool provesCodeWrong() const { return Blame == Kernel || Blame == Compiler; }
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Blames Blame;
  std::string Reason;
  /// Empty after a jump out of the code.
  std::optional<Place> At;
  /// "wave 1 of block 0,0,0"
  std::string Wave;
  static char ID;
};

} // namespace wavefold::executor

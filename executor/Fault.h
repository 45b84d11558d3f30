// Why a launch stopped.
#pragma once

#include "llvm/Support/Error.h"

namespace wavefold::executor {

struct Instruction;

struct Fault : llvm::ErrorInfo<Fault> {
  /// Whether the kernel did wrong, or the executor cannot run it.
  enum Blames { Kernel, Executor };

  Fault(Blames Blame, std::string Reason, const Instruction *At, std::string Wave)
      : Blame(Blame), Reason(std::move(Reason)), At(At), Wave(std::move(Wave)) {}
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Blames Blame;
  std::string Reason;
  /// Null after a jump out of the code.
  const Instruction *At;
  /// "wave 1 of block 0,0,0"
  std::string Wave;
  static char ID;
};

} // namespace wavefold::executor

// The wait states that must follow a matrix instruction, whose results arrive over many cycles. They
// follow the tables of AMD's guides, and LLVM's GCNHazardRecognizer where those cannot be read.
#pragma once

#include "executor/state/Wave.h"

namespace wavefold::executor {

class MatrixWaits {
public:
  /// Notes that the wave issues \p I after \p Clock wait states. Says what is missing, if anything.
  std::optional<std::string> issue(const Instruction &I, bool IsMatrix, uint64_t Clock,
                                   const Processor &Gpu) {
    return IsMatrix || !Running.empty() ? check(I, IsMatrix, Clock, Gpu) : std::nullopt;
  }

private:
  struct Product {
    const Instruction *Of;
    uint64_t Issued;
    /// How many states must pass before D is used, before a part of D is added to, and before C is
    /// overwritten.
    unsigned ForResult, ForSum, ForSource;
  };
  std::optional<std::string> check(const Instruction &I, bool IsMatrix, uint64_t Clock,
                                   const Processor &Gpu);
  static unsigned statesNeeded(const Product &Earlier, const Instruction &I, bool IsMatrix);

  llvm::SmallVector<Product, 4> Running;
};

} // namespace wavefold::executor

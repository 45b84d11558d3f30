// What the name of an MFMA or WMMA instruction says, and where it keeps each element.
#pragma once

#include "executor/state/Instruction.h"
#include "executor/state/Processor.h"

namespace wavefold::executor {

inline bool isMatrixProduct(const Instruction &I) {
  return startsWithAny(I.Name, {"v_mfma_", "v_wmma_"});
}

/// D = A * B + C for each block, where A is Side by Depth, and B is Depth by Side.
struct MatrixShape {
  /// Reduced is a float of which only ten bits of the fraction count.
  enum Elements { Float, Reduced, Half, Bfloat, Int8, Int32 };
  static unsigned bitsOf(Elements Kind) {
    return Kind == Int8 ? 8 : Kind == Half || Kind == Bfloat ? 16 : 32;
  }

  /// Nothing for an instruction that the executor lacks.
  static std::optional<MatrixShape> of(const Instruction &I, const Processor &Gpu);

  /// Index counts the elements in a lane's registers.
  struct Slot {
    unsigned Lane, Index;
  };
  struct Layout {
    /// Of a row of A or a column of B. Where lanes hold copies, Block says which is meant.
    Slot (*Input)(const MatrixShape &, unsigned Block, unsigned Line, unsigned Step);
    Slot (*Output)(const MatrixShape &, unsigned Block, unsigned Row, unsigned Column);
    /// Whether each 16 lanes have inputs of their own, and a register for each 16-bit result.
    bool HasCopies;
  };

  Elements Input, Output;
  unsigned Side, Depth, Blocks, WaveSize;
  const Layout *Places;
};

} // namespace wavefold::executor

// The varying-bits analysis: given the block shape, which bits of an integer computed from the
// work-item ids can differ between the lanes of one wave?
#pragma once

#include "lowering/BlockShape.h"
#include "llvm/ADT/MapVector.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/KnownBits.h"

namespace wavefold {

struct WaveFact {
  /// A value of the form Stride[0] * x + Stride[1] * y + Stride[2] * z + a uniform offset.
  struct Linear {
    std::array<uint64_t, 3> Stride;
    /// The offset's trailing zeros.
    unsigned Alignment;
  };

  llvm::KnownBits Known;
  uint64_t Varying = ~uint64_t(0);
  std::optional<Linear> Form;
  /// One bit for each operand that has varying bits.
  uint8_t VaryingOperands = 0;
  /// A signed quotient, which is not uniform only because a negative one rounds the other way.
  bool UniformIfUnsigned = false;
};

class VaryingBits {
public:
  /// \p IsUniform answers for the values that do not come from the work-item ids.
  VaryingBits(llvm::Function &F, const BlockShape &Shape, unsigned WaveSize,
              const llvm::CycleInfo &Cycles, std::function<bool(const llvm::Value *)> IsUniform);

  /// The instructions that come from the work-item ids, each after its operands.
  const llvm::MapVector<llvm::Instruction *, WaveFact> &facts() const { return Facts; }
  /// Null for a value that does not come from them.
  const WaveFact *find(llvm::Value *V) const;

private:
  WaveFact ofWorkItemId(unsigned Dimension) const;
  WaveFact ofOther(llvm::Value &V, bool IsUniform) const;
  WaveFact ofOperand(llvm::Value &V, const llvm::Instruction &User) const;
  std::optional<WaveFact> ofCounter(const llvm::PHINode &Phi) const;
  std::optional<WaveFact> ofInstruction(llvm::Instruction &I) const;
  uint64_t varyingInFlatId(const WaveFact::Linear &Form) const;

  BlockShape Shape;
  unsigned WaveSize;
  const llvm::DataLayout &Layout;
  const llvm::CycleInfo &Cycles;
  std::function<bool(const llvm::Value *)> IsUniform;
  std::array<WaveFact, 3> Ids;
  llvm::MapVector<llvm::Instruction *, WaveFact> Facts;
};

} // namespace wavefold

// What is known about the blocks that run a function.
// Threads fill waves in the order x + X * (y + Y * z), with no padding between rows.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <array>
#include <optional>
#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace wavefold {

/// The hardware's limit on X * Y * Z.
inline constexpr unsigned MaxBlockThreads = 1024;

/// The function attribute that holds a shape, in the form of BlockShape::str().
inline constexpr llvm::StringLiteral BlockAttribute = "wavefold-block";
/// A shape that nothing may rely on until it is tested. Empty if no launch could be read.
inline constexpr llvm::StringLiteral GuessAttribute = "wavefold-guess";
/// Marks a kernel that starts with a test of its launch, and has an exit for each outcome.
inline constexpr llvm::StringLiteral ForkAttribute = "wavefold-fork";
/// Marks a kernel that has its guard. Folding its block size to a constant would now disarm that.
inline constexpr llvm::StringLiteral GuardedAttribute = "wavefold-guarded";

struct BlockShape {
  static constexpr unsigned Unknown = 0;

  /// The launch's X, Y and Z.
  std::array<unsigned, 3> Size = {Unknown, Unknown, Unknown};
  /// A power of two that divides X. It adds nothing where X is known.
  unsigned XMultiple = 1;
  /// Whether blocks at the edge of the grid may be smaller than Size, as OpenCL 2 allows.
  bool MayBePartial = true;

  /// From the function's attribute; for a kernel without one, from reqd_work_group_size.
  static BlockShape of(const llvm::Function &F);
  /// From reqd_work_group_size alone.
  static std::optional<BlockShape> required(const llvm::Function &F);
  /// Reads what str() writes.
  static std::optional<BlockShape> parse(llvm::StringRef Text);
  /// "64,4,1", with "?" for an unknown size and "64n" for an unknown multiple of 64.
  /// ",partial" follows if blocks may be partial.
  std::string str() const;

  /// What holds for launches of either shape.
  BlockShape commonWith(const BlockShape &Other) const;

  bool saysAnything() const { return XMultiple > 1 || Size[0] || Size[1] || Size[2]; }
  bool isOneDimensional() const { return Size[1] == 1 && Size[2] == 1; }
  /// X * Y * Z, or Unknown.
  unsigned threads() const { return Size[0] * Size[1] * Size[2]; }
  /// The largest power of two that is known to divide the launch's X.
  unsigned xAlignment() const { return Size[0] ? Size[0] & -Size[0] : XMultiple; }
  /// A bound that the work-item id in this dimension stays below.
  unsigned idLimit(unsigned Dimension) const;
  /// Whether every wave lies in one row and starts at a multiple of \p WaveSize, so that
  /// x % WaveSize is the lane, and x / WaveSize, y and z are uniform.
  bool wavesFollowX(unsigned WaveSize) const {
    return isOneDimensional() || (!MayBePartial && xAlignment() >= WaveSize);
  }
};

bool isKernel(const llvm::Function &F);
/// The runtime refuses a launch of more threads than this, which __launch_bounds__ sets. It is
/// BlockShape::Unknown if the kernel does not say.
unsigned launchBound(const llvm::Function &Kernel);

} // namespace wavefold

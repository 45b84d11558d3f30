// How kernel attributes get from Clang's AST into the IR: as `annotate` attributes, whose arguments
// Clang instantiates and evaluates, and which survive -save-temps.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace wavefold {
namespace annotation {

inline constexpr llvm::StringLiteral Prefix = "wavefold.";
/// Arguments: X[, Y[, Z]].
inline constexpr llvm::StringLiteral Block = "wavefold.block";
inline constexpr llvm::StringLiteral Block1D = "wavefold.block_1d";
inline constexpr llvm::StringLiteral BlockWholeWaves = "wavefold.block_whole_waves";
inline constexpr llvm::StringLiteral Off = "wavefold.off";
inline constexpr llvm::StringLiteral OffIf = "wavefold.off_if";
/// Followed by a shape in the form of BlockShape::str(), or by nothing if no launch was read.
inline constexpr llvm::StringLiteral Inferred = "wavefold.inferred:";

} // namespace annotation

/// Turns wavefold's annotations into function attributes and removes them.
bool readAnnotations(llvm::Module &M);

} // namespace wavefold

// The kinds in which instructions are counted, and the one measure of cost. It needs no library, so
// that every tool can count in the same way.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace wavefold::executor {

/// A scalar load is Scalar. Waits and hints are Other, as is any word of a user's own assembly that
/// names no instruction.
enum class InstructionKind { Vector, Scalar, Lds, Memory, Branch, Other };

inline bool startsWithAny(llvm::StringRef Name, std::initializer_list<llvm::StringRef> Prefixes) {
  return llvm::any_of(Prefixes, [&](llvm::StringRef Prefix) { return Name.starts_with(Prefix); });
}

inline InstructionKind kindOf(llvm::StringRef Mnemonic) {
  if (Mnemonic.starts_with("v_"))
    return InstructionKind::Vector;
  if (Mnemonic.starts_with("ds_"))
    return InstructionKind::Lds;
  if (startsWithAny(Mnemonic, {"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"}))
    return InstructionKind::Memory;
  if (!Mnemonic.consume_front("s_") ||
      startsWithAny(Mnemonic, {"wait", "nop", "delay", "clause", "endpgm", "sendmsg"}))
    return InstructionKind::Other;
  return startsWithAny(Mnemonic, {"branch", "cbranch", "setpc", "swappc"})
             ? InstructionKind::Branch
             : InstructionKind::Scalar;
}

/// Stands for issue time when other waves hide all latency.
constexpr uint64_t cost(uint64_t Vector, uint64_t Lds, uint64_t Memory) {
  return Vector + 2 * (Lds + Memory);
}

} // namespace wavefold::executor

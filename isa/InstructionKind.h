// The kinds in which instructions are counted.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace wavefold::assembly {

/// A scalar load is Scalar. Waits and hints are Other, as is any word of a user's own assembly that
/// names no instruction.
enum class InstructionKind { Vector, Scalar, Lds, Memory, Branch, Other };

inline bool startsWithAny(llvm::StringRef Name, std::initializer_list<llvm::StringRef> Prefixes) {
  return llvm::any_of(Prefixes, [&](llvm::StringRef Prefix) { return Name.starts_with(Prefix); });
}

inline InstructionKind kindOf(llvm::StringRef Mnemonic) {
  using K = InstructionKind;
  // The first row that fits counts.
  static const struct {
    K Kind;
    std::initializer_list<llvm::StringRef> Prefixes;
  } Table[] = {
      {K::Vector, {"v_"}},
      {K::Lds, {"ds_"}},
      {K::Memory, {"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"}},
      {K::Other, {"s_wait", "s_nop", "s_delay", "s_clause", "s_endpgm", "s_sendmsg"}},
      {K::Branch,
       {"s_branch", "s_cbranch", "s_setpc", "s_set_pc", "s_swappc", "s_swap_pc", "s_add_pc"}},
      {K::Scalar, {"s_"}}};
  for (const auto &[Kind, Prefixes] : Table)
    if (startsWithAny(Mnemonic, Prefixes))
      return Kind;
  return K::Other;
}

/// GFX12 signals a barrier with one instruction, and waits at it with another.
inline bool isBarrier(llvm::StringRef Text) {
  return Text == "s_barrier" || Text.starts_with("s_barrier_wait");
}

/// Whether \p Text names an instruction such as v_exp, whose result some GPUs must wait for.
inline bool namesTranscendental(llvm::StringRef Text) {
  constexpr llvm::StringLiteral Names[] = {"v_exp",  "v_log", "v_rcp", "v_rsq",
                                           "v_sqrt", "v_sin", "v_cos", "v_tanh"};
  return llvm::any_of(Names, [&](llvm::StringRef Name) { return Text.contains_insensitive(Name); });
}

} // namespace wavefold::assembly

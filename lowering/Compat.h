// The differences between LLVM 19, 20, 21 and 22. clang-plugin/Compat.h has Clang's.
#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"

#if __has_include("llvm/Plugins/PassPlugin.h")
#define WAVEFOLD_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define WAVEFOLD_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

#if __has_include("llvm/Target/RegisterTargetPassConfigCallback.h")
#define WAVEFOLD_HAS_PASS_CONFIG_CALLBACK 1
#else
#define WAVEFOLD_HAS_PASS_CONFIG_CALLBACK 0
#endif

namespace wavefold::compat {

/// Whether GlobalISel leaves the result of ballot(true) without a register class.
inline constexpr bool GlobalISelMistypesExec = LLVM_VERSION_MAJOR < 20;

/// The swap of rows (\p Lanes is 16) or halves (32). Only for a target that has it.
inline llvm::Intrinsic::ID permlaneSwap([[maybe_unused]] unsigned Lanes) {
#if LLVM_VERSION_MAJOR >= 20
  return Lanes == 16 ? llvm::Intrinsic::amdgcn_permlane16_swap
                     : llvm::Intrinsic::amdgcn_permlane32_swap;
#else
  llvm_unreachable("no target of this LLVM has permlane swaps");
#endif
}

inline bool isWaveShuffle([[maybe_unused]] llvm::Intrinsic::ID Id) {
#if LLVM_VERSION_MAJOR >= 22
  return Id == llvm::Intrinsic::amdgcn_wave_shuffle;
#else
  return false;
#endif
}

/// The float minima and maxima that prefer a number to a NaN.
inline bool isMinOrMaxNumber(llvm::Intrinsic::ID Id) {
#if LLVM_VERSION_MAJOR >= 20
  if (Id == llvm::Intrinsic::minimumnum || Id == llvm::Intrinsic::maximumnum)
    return true;
#endif
  return Id == llvm::Intrinsic::minnum || Id == llvm::Intrinsic::maxnum;
}

inline llvm::Triple tripleOf(const llvm::Module &M) { return llvm::Triple(M.getTargetTriple()); }

#if LLVM_VERSION_MAJOR >= 22
inline const llvm::Triple &asArgument(const llvm::Triple &Triple) { return Triple; }
#else
inline const std::string &asArgument(const llvm::Triple &Triple) { return Triple.str(); }
#endif

/// Null if this LLVM was built without the target.
inline const llvm::Target *findBackend(const llvm::Triple &Triple) {
  std::string Error;
  return llvm::TargetRegistry::lookupTarget(asArgument(Triple), Error);
}

inline std::unique_ptr<llvm::MCSubtargetInfo>
createSubtargetInfo(const llvm::Triple &Triple, llvm::StringRef CPU, llvm::StringRef Features) {
  const llvm::Target *Backend = findBackend(Triple);
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      Backend ? Backend->createMCSubtargetInfo(asArgument(Triple), CPU, Features) : nullptr);
}

/// A template, so that only its user parses SCEVExpander.
template <class Expander, class Evolution> Expander createExpander(Evolution &Analysis) {
  if constexpr (std::is_constructible_v<Expander, Evolution &, const char *>)
    return Expander(Analysis, "wavefold", /*PreserveLCSSA=*/false);
  else
    return Expander(Analysis, Analysis.getDataLayout(), "wavefold", /*PreserveLCSSA=*/false);
}

} // namespace wavefold::compat

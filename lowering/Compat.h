// The differences between LLVM versions. clang-plugin/Compat.h has Clang's. The branches for 23 and
// later follow LLVM's public source, and have not been built.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Triple.h"

#if __has_include("llvm/TargetParser/AMDGPUTargetParser.h")
#include "llvm/TargetParser/AMDGPUTargetParser.h"
#else
#include "llvm/TargetParser/TargetParser.h"
#endif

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

/// Whether the code generator drops a v_readlane of a uniform value.
inline constexpr bool DropsUniformLaneReads = LLVM_VERSION_MAJOR >= 22;

/// The swap of rows (\p Lanes is 16) or halves (32). Only for a target that has it.
inline llvm::Intrinsic::ID permlaneSwap([[maybe_unused]] unsigned Lanes) {
#if LLVM_VERSION_MAJOR >= 20
  return Lanes == 16 ? llvm::Intrinsic::amdgcn_permlane16_swap
                     : llvm::Intrinsic::amdgcn_permlane32_swap;
#else
  llvm_unreachable("no target of this LLVM has permlane swaps");
#endif
}

/// The intrinsics that add, subtract and xor the active lanes' values.
#if LLVM_VERSION_MAJOR >= 22
inline constexpr llvm::Intrinsic::ID IntegerWaveSums[] = {llvm::Intrinsic::amdgcn_wave_reduce_add,
                                                          llvm::Intrinsic::amdgcn_wave_reduce_sub,
                                                          llvm::Intrinsic::amdgcn_wave_reduce_xor};
#else
inline constexpr llvm::Intrinsic::ID IntegerWaveSums[3] = {};
#endif

/// What GEPOperator::collectOffset fills.
#if LLVM_VERSION_MAJOR >= 20
using VariableOffsets = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;
#else
using VariableOffsets = llvm::MapVector<llvm::Value *, llvm::APInt>;
#endif

#if LLVM_VERSION_MAJOR >= 23
template <class Pass> using RequiredPass = llvm::RequiredPassInfoMixin<Pass>;
#else
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it stands for LLVM's own.
template <class Pass> struct RequiredPass : llvm::PassInfoMixin<Pass> {
  static bool isRequired() { return true; }
};
#endif

/// For a caller that needs the call itself. From LLVM 23, CreateIntrinsic may fold it.
inline llvm::CallInst *createIntrinsicCall(llvm::IRBuilderBase &Builder, llvm::Type *Type,
                                           llvm::Intrinsic::ID Id,
                                           llvm::ArrayRef<llvm::Value *> Arguments = {}) {
#if LLVM_VERSION_MAJOR >= 23
  return Builder.CreateIntrinsicWithoutFolding(Type, Id, Arguments);
#else
  return Builder.CreateIntrinsic(Type, Id, Arguments);
#endif
}

inline bool isBranch(const llvm::Instruction &I) {
#if LLVM_VERSION_MAJOR >= 23
  return llvm::isa<llvm::CondBrInst, llvm::UncondBrInst>(I);
#else
  return llvm::isa<llvm::BranchInst>(I);
#endif
}

/// Where \p V is defined.
template <class Uniformity> bool isDivergent(const Uniformity &Analysis, const llvm::Value *V) {
#if LLVM_VERSION_MAJOR >= 23
  return Analysis.isDivergentAtDef(V);
#else
  return Analysis.isDivergent(V);
#endif
}

/// Whether \p From lies in a cycle, and the innermost one does not hold \p To.
template <class Cycles>
bool leavesCycle(const Cycles &Analysis, const llvm::BasicBlock *From, const llvm::BasicBlock *To) {
  auto Cycle = Analysis.getCycle(From);
  // After LLVM 23, a cycle is a handle.
  if constexpr (std::is_pointer_v<decltype(Cycle)>)
    return Cycle && !Cycle->contains(To);
  else
    return Cycle.isValid() && !Analysis.contains(Cycle, To);
}

/// From LLVM 23 the attribute has no value.
inline bool hasUniformBlocks(const llvm::Function &F) {
  llvm::Attribute Uniform = F.getFnAttribute("uniform-work-group-size");
  return Uniform.isValid() && Uniform.getValueAsString() != "false";
}

template <class Feature> using KeyMember = decltype(Feature::Key);
template <class Feature> llvm::StringRef nameOfFeature(const Feature &Entry) {
  if constexpr (llvm::is_detected<KeyMember, Feature>::value)
    return Entry.Key;
  else
    return Entry.key();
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
inline llvm::Triple asArgument(const llvm::Triple &Triple) { return Triple; }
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

// The differences between LLVM versions. clang-plugin/source/Compat.h has Clang's.
#pragma once

#include "llvm/ADT/Any.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/CGPassBuilderOption.h"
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

inline constexpr bool TurnsShufflesIntoMoves = LLVM_VERSION_MAJOR >= 23;

/// Whether the code generator moves a product to the sum that is its only user, even into a loop.
inline constexpr bool SinksLoneProducts = LLVM_VERSION_MAJOR >= 24;

/// Whether a function may ask for the scheduler "iterative-minreg", and that is sound with -g.
inline constexpr bool HasSchedulingForRegisters = LLVM_VERSION_MAJOR >= 22;

/// The tag that limits a fence to some address spaces.
inline constexpr llvm::StringRef FencedSpaceTag =
    LLVM_VERSION_MAJOR >= 22 ? "amdgpu-synchronize-as" : "amdgpu-as";
/// Some snapshots before 22.1 let a release of LDS alone wait for nothing on GFX12 (pull request 159282).
inline constexpr bool MaySkipWaitOfLdsRelease = LLVM_VERSION_MAJOR == 22 && LLVM_VERSION_MINOR == 0;
/// LLVM 21 has the name, and only a part of the instructions.
inline constexpr bool KnowsGfx1250 = LLVM_VERSION_MAJOR >= 22;

/// The swap of rows (\p Lanes is 16) or halves (32). Only for a target that has it.
inline llvm::Intrinsic::ID permlaneSwap([[maybe_unused]] unsigned Lanes) {
#if LLVM_VERSION_MAJOR >= 20
  return Lanes == 16 ? llvm::Intrinsic::amdgcn_permlane16_swap
                     : llvm::Intrinsic::amdgcn_permlane32_swap;
#else
  llvm_unreachable("no target of this LLVM has permlane swaps");
#endif
}

/// Earlier versions mix up the second and third byte of a conversion's input, unless they have been patched.
inline constexpr bool SelectsFp4BytesRightly = LLVM_VERSION_MAJOR >= 22;

/// The conversion of two 4-bit floats to \p Format. Only for a target that has it.
inline llvm::Intrinsic::ID fp4Conversion([[maybe_unused]] const llvm::Type &Format) {
#if LLVM_VERSION_MAJOR >= 22
  return Format.isFloatTy()  ? llvm::Intrinsic::amdgcn_cvt_scalef32_pk_f32_fp4
         : Format.isHalfTy() ? llvm::Intrinsic::amdgcn_cvt_scalef32_pk_f16_fp4
                             : llvm::Intrinsic::amdgcn_cvt_scalef32_pk_bf16_fp4;
#else
  llvm_unreachable("no target of this LLVM converts 4-bit floats");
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

/// The old intrinsics that compare and give a mask.
#if LLVM_VERSION_MAJOR >= 24
inline constexpr llvm::Intrinsic::ID IntegerCompare = llvm::Intrinsic::num_intrinsics,
                                     FloatCompare = IntegerCompare;
#else
inline constexpr llvm::Intrinsic::ID IntegerCompare = llvm::Intrinsic::amdgcn_icmp,
                                     FloatCompare = llvm::Intrinsic::amdgcn_fcmp;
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

// From LLVM 24, a cycle is a handle.
#if LLVM_VERSION_MAJOR >= 24
constexpr auto ParentCycle = [](auto &Cycles, auto Cycle) { return Cycles.getParentCycle(Cycle); };
constexpr auto CycleHolds = [](auto &Cycles, auto Cycle, auto *Block) {
  return Cycles.contains(Cycle, Block);
};
#else
constexpr auto ParentCycle = [](auto &, auto *Cycle) { return Cycle->getParentCycle(); };
constexpr auto CycleHolds = [](auto &, auto *Cycle, auto *Block) { return Cycle->contains(Block); };
#endif

/// Whether \p From lies in a cycle, and the innermost one does not hold \p To.
template <class Cycles>
bool leavesCycle(const Cycles &Analysis, const llvm::BasicBlock *From, const llvm::BasicBlock *To) {
  auto Cycle = Analysis.getCycle(From);
  return Cycle && !CycleHolds(Analysis, Cycle, To);
}

template <class Instructions, class Function>
auto *createHazardRecognizer(const Instructions &Info, const Function &MF) {
#if LLVM_VERSION_MAJOR >= 23
  return Info.CreateTargetPostRAHazardRecognizer(MF, /*MLI=*/nullptr);
#else
  return Info.CreateTargetPostRAHazardRecognizer(MF);
#endif
}

/// Whether \p I generates no code. From LLVM 24 no instruction describes a variable.
inline bool isDebugOrPseudo(const llvm::Instruction &I) {
#if LLVM_VERSION_MAJOR >= 24
  return llvm::isa<llvm::PseudoProbeInst>(I);
#else
  return I.isDebugOrPseudoInst();
#endif
}

#if LLVM_VERSION_MAJOR >= 24
inline llvm::Instruction *afterAllocas(llvm::BasicBlock &Block) {
  return &*Block.getFirstNonPHIOrAlloca();
}
/// What an IRBuilder without a place is made from.
inline llvm::Module &builderScope(llvm::Module &M) { return M; }
/// What a pass is about to run on, if that is a function.
template <class Unit> const llvm::Function *functionOf(const Unit &IR) {
  return llvm::dyn_cast<llvm::Function>(IR);
}
#else
inline llvm::Instruction *afterAllocas(llvm::BasicBlock &Block) {
  return &*Block.getFirstNonPHIOrDbgOrAlloca();
}
inline llvm::LLVMContext &builderScope(llvm::Module &M) { return M.getContext(); }
inline const llvm::Function *functionOf(const llvm::Any &IR) {
  const auto *const *F = llvm::any_cast<const llvm::Function *>(&IR);
  return F ? *F : nullptr;
}
#endif

/// The GPU that \p Triple names, as it does from LLVM 24, or nothing.
inline llvm::StringRef processorOf([[maybe_unused]] const llvm::Triple &Triple) {
#if LLVM_VERSION_MAJOR >= 24
  return llvm::AMDGPU::getArchNameFromSubArch(Triple.getSubArch());
#else
  return "";
#endif
}

/// Whether the command line says -global-isel. The machine's own flag is set only with its passes.
inline bool willUseGlobalISel([[maybe_unused]] const llvm::TargetMachine &Machine) {
#if LLVM_VERSION_MAJOR >= 24
  return llvm::getCGPassBuilderOption(Machine).EnableGlobalISelOption ==
         llvm::cl::boolOrDefault::BOU_TRUE;
#else
  // Until LLVM 23, getCGPassBuilderOption takes -global-isel=0 for true.
  const auto *Option = static_cast<const llvm::cl::opt<llvm::cl::boolOrDefault> *>(
      llvm::cl::getRegisteredOptions().lookup("global-isel"));
  return Option && Option->getValue() == llvm::cl::boolOrDefault::BOU_TRUE;
#endif
}

/// The anchor in the code generator that lowers copies.
#if LLVM_VERSION_MAJOR >= 24
#define WAVEFOLD_COPY_LOWERING_PASS "post-ra-pseudos"
#else
#define WAVEFOLD_COPY_LOWERING_PASS "postrapseudos"
#endif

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

template <class Extractor> Extractor littleEndianReader(llvm::StringRef Bytes) {
  if constexpr (std::is_constructible_v<Extractor, llvm::StringRef, bool>)
    return {Bytes, true};
  else
    return {Bytes, true, /*AddressSize=*/8};
}

/// A template, so that only its user parses SCEVExpander.
template <class Expander, class Evolution> Expander createExpander(Evolution &Analysis) {
  if constexpr (std::is_constructible_v<Expander, Evolution &, const char *>)
    return Expander(Analysis, "wavefold", /*PreserveLCSSA=*/false);
  else
    return Expander(Analysis, Analysis.getDataLayout(), "wavefold", /*PreserveLCSSA=*/false);
}

} // namespace wavefold::compat

#include "lowering/Target.h"

#include "lowering/Compat.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;

namespace wavefold {

/// Unlike checkFeatures, this is silent about a feature that this LLVM does not know.
static bool hasFeature(const MCSubtargetInfo &Info, StringRef Name) {
  return any_of(Info.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &Feature) {
    return Name == compat::nameOfFeature(Feature) && Info.hasFeature(Feature.Value);
  });
}

const Target *Target::get(StringRef CPU, StringRef Features) {
  // A linker may generate code on several threads.
  static std::mutex Lock;
  static StringMap<std::optional<Target>> Known;
  std::lock_guard<std::mutex> Guard(Lock);

  SmallString<512> Key({CPU, ",", Features});
  auto [Entry, IsNew] = Known.try_emplace(Key);
  std::optional<Target> &Result = Entry->second;
  if (!IsNew)
    return Result ? &*Result : nullptr;

  AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(CPU);
  if (!Version.Major)
    return nullptr;
  auto Info = compat::createSubtargetInfo(Triple("amdgcn-amd-amdhsa"), CPU, Features);
  if (!Info)
    return nullptr;
  // Device libraries hold functions for the other wave size, which the back end discards.
  bool Wave32 = Features.contains("+wavefrontsize32");
  bool Wave64 = Features.contains("+wavefrontsize64") || Version.Major <= 9;
  if (Wave32 && Wave64)
    return nullptr;

  Result.emplace();
  Result->Generation = Version.Major;
  // A new minor version may be another architecture. A generic target has that of one member.
  int Family = Version.Major * 100 + Version.Minor;
  Result->Supported = is_contained({900, 904, 905, 1001, 1003, 1100, 1105, 1107, 1200}, Family) ||
                      (Family == 1205 && compat::KnowsGfx1250);
  Result->TranscendentalHazard = Version.Major == 11 || Family == 1205;
  Result->WaveSize = Wave64 ? 64 : 32;
  Result->ArchitectedSGPRs = hasFeature(*Info, "architected-sgprs");
  Result->HasTwentyWaves = Family == 1001;
  Result->Dot4 = hasFeature(*Info, "dot7-insts");
  Result->PackedFloats =
      hasFeature(*Info, "packed-fp32-ops") || hasFeature(*Info, "packed-fp32-single-sgpr-ops");
  Result->BitOp3 = hasFeature(*Info, "bitop3-insts");
  Result->SplitsBlocks = Version.Major >= 10 && Family != 1205 && !hasFeature(*Info, "cumode");
  Result->BfloatConversion = hasFeature(*Info, "bf16-cvt-insts");
  // No guide says which formats GFX11's has, and a generic target may run with either kind.
  Result->Fp8Conversion =
      hasFeature(*Info, "fp8-conversion-insts") &&
      (Version.Major == 12 || (Version.Major == 9 && !CPU.ends_with("generic")));
  Result->Fp4Conversion =
      compat::SelectsFp4BytesRightly && hasFeature(*Info, "fp4-cvt-scale-insts");
  Result->Cdna2 = hasFeature(*Info, "gfx90a-insts");
  Result->PermlaneSwap = hasFeature(*Info, "permlane32-swap");
  Result->PartialWriteHazard = hasFeature(*Info, "gfx940-insts");
  Result->ScalarDPPSource = hasFeature(*Info, "dpp-src1-sgpr");
  return &*Result;
}

const Target *Target::of(const Function &F, const TargetMachine *Machine) {
  const Target *GPU = ofAnyGeneration(F, Machine);
  return GPU && GPU->isSupported() ? GPU : nullptr;
}

StringRef Target::processorOf(const Function &F, const TargetMachine *Machine) {
  if (Attribute Own = F.getFnAttribute("target-cpu"); Own.isValid())
    return Own.getValueAsString();
  return processorOf(Machine ? Machine->getTargetCPU() : "", compat::tripleOf(*F.getParent()));
}

StringRef Target::processorOf(StringRef Chosen, const Triple &Triple) {
  return Chosen.starts_with("gfx") ? Chosen : compat::processorOf(Triple);
}

const Target *Target::ofAnyGeneration(const Function &F, const TargetMachine *Machine) {
  StringRef CPU = processorOf(F, Machine);
  if (!CPU.starts_with("gfx") || F.isDeclaration() || !compat::tripleOf(*F.getParent()).isAMDGCN())
    return nullptr;
  Attribute Features = F.getFnAttribute("target-features");
  return get(CPU, Features.isValid() || !Machine ? Features.getValueAsString()
                                                 : Machine->getTargetFeatureString());
}

} // namespace wavefold

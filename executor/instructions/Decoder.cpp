#include "executor/instructions/Decoder.h"

#include "executor/instructions/MatrixShape.h"
#include "executor/instructions/Units.h"

#include "lowering/Compat.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/Support/Endian.h"

#include <mutex>

using namespace llvm;

namespace wavefold::executor {
namespace {

void listRegisters(const Instruction &Half, Instruction &Whole) {
  for (auto [Index, Each] : enumerate(Half.Operands)) {
    if (Index < Half.Results)
      append_range(Whole.Writes, Each.registers());
    if (Index >= Half.Results || Half.ReadsResults)
      append_range(Whole.Reads, Each.registers());
  }
  if (StringRef(Half.Name).starts_with("v_cmpx"))
    Whole.Writes.push_back(Exec);
  if (Half.Partner)
    listRegisters(*Half.Partner, Whole);
}

} // namespace

Expected<Decoder> Decoder::create(StringRef Cpu, unsigned WaveSize) {
  AMDGPU::IsaVersion Isa = AMDGPU::getIsaVersion(Cpu);
  if (Isa.Major < 9 || Isa.Major > 12)
    return createStringError("'" + Cpu + "' is not a GFX9 to GFX12 processor");

  static std::once_flag Initialised;
  std::call_once(Initialised, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
  });
  const char *Features = Isa.Major == 9   ? ""
                         : WaveSize == 32 ? "+wavefrontsize32,-wavefrontsize64"
                                          : "-wavefrontsize32,+wavefrontsize64";
  Decoder Result;
  // The C interface is the one whose signatures are the same in every LLVM.
  Result.Disassembler = {LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", Cpu.str().c_str(),
                                                     Features, nullptr, 0, nullptr, nullptr),
                         LLVMDisasmDispose};
  Result.Gpu.Generation = Isa.Major;
  Result.Gpu.WaveSize = WaveSize;
  Result.Gpu.Timings = TimingModel(Cpu, WaveSize);
  Result.Gpu.ArchitectedScratch = Isa.Major >= 11 || (Isa.Major == 9 && Isa.Minor >= 4);
  Result.Gpu.PackedWorkItemIds = Result.Gpu.ArchitectedScratch || Cpu == "gfx90a";
  Result.Gpu.ScalarDppSource = Isa.Major == 12 || (Isa.Major == 11 && Isa.Minor >= 5);
  Result.Gpu.FiniteFloat8 = Isa.Major == 9 && Isa.Minor == 4;
  if (Isa.Major == 9 && Isa.Minor == 5)
    Result.Gpu.LdsSize = 160 << 10;
  if (Cpu == "gfx90a" || (Isa.Major == 9 && Isa.Minor >= 4))
    Result.Gpu.MatrixCore = Isa.Minor == 0   ? Processor::Gfx90a
                            : Isa.Minor == 4 ? Processor::Gfx942
                                             : Processor::Gfx950;
  Result.Gpu.ForwardsLate = Isa.Major == 9 && Isa.Minor >= 4;
  Result.Gpu.PermlaneFollowsCompareLate = Isa.Major >= 11 || (Isa.Major == 10 && Isa.Minor == 1);
  if (Isa.Major == 11 && Isa.Minor == 0)
    Result.Gpu.TranscendentalDelay = 6;
  if (Isa.Major == 12 && Isa.Minor == 5) {
    Result.Gpu.LdsSize = 320 << 10;
    Result.Gpu.TranscendentalDelay = 1;
    Result.Gpu.SignedOffsets = Result.Gpu.ScratchAddressesNameLane = true;
  }
  return Result;
}

Instruction Decoder::decode(ArrayRef<uint8_t> Bytes) const {
  std::array<char, 256> Text{};
  size_t Size = LLVMDisasmInstruction(Disassembler.get(), const_cast<uint8_t *>(Bytes.data()),
                                      Bytes.size(), 0, Text.data(), Text.size());
  if (Size == 0)
    return Instruction("(invalid encoding)");
  Instruction I(Text.data());
  I.Size = Size;
  I.Field = support::endian::read16le(Bytes.data());
  I.Execute = isMatrixProduct(I) ? bindMatrix(I, Gpu) : bindArithmetic(I, Gpu);
  for (auto *Bind : {bindControl, bindCrossLane, bindIndexing, bindMemory})
    if (!I.Execute)
      I.Execute = Bind(I);
  if (I.Execute)
    listRegisters(I, I);
  return I;
}

} // namespace wavefold::executor

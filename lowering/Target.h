// What a GPU can do. Rules ask for a capability and never compare processor names.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

namespace llvm {
class Function;
class TargetMachine;
class Triple;
} // namespace llvm

namespace wavefold {

class Target {
public:
  /// The GPU that \p F is built for. Null for host code, for GPUs outside GFX9 to GFX12, and while
  /// the wave size is unknown. \p Machine stands in where the function names no processor.
  static const Target *of(const llvm::Function &F, const llvm::TargetMachine *Machine = nullptr);
  /// The same for an AMD GPU of any generation. Unless it isSupported(), only its waves are described.
  static const Target *ofAnyGeneration(const llvm::Function &F,
                                       const llvm::TargetMachine *Machine = nullptr);
  /// Such as gfx942. Empty if nothing names one.
  static llvm::StringRef processorOf(const llvm::Function &F,
                                     const llvm::TargetMachine *Machine = nullptr);
  /// \p Chosen, as -mcpu gives it, or else the one that the triple names.
  static llvm::StringRef processorOf(llvm::StringRef Chosen, const llvm::Triple &Triple);
  static const Target *get(llvm::StringRef CPU, llvm::StringRef Features);

  bool isSupported() const { return Supported; }
  unsigned waveSize() const { return WaveSize; }
  unsigned waveSizeLog2() const { return llvm::Log2_32(WaveSize); }
  /// One bit for each lane.
  uint64_t allLanes() const { return llvm::maskTrailingOnes<uint64_t>(WaveSize); }

  /// The highest occupancy, and how many VGPRs a wave may have at it.
  unsigned mostWaves() const {
    return Generation >= 10 ? (HasTwentyWaves ? 20 : 16) : Cdna2 ? 8 : 10;
  }
  unsigned vgprsAtMostWaves() const {
    return Generation >= 10 ? (HasTwentyWaves ? 48 : 64) * 32 / WaveSize : Cdna2 ? 64 : 24;
  }
  /// Whether a 32-bit multiply takes no longer than an addition.
  bool hasFastMultiply() const { return Cdna2; }

  bool hasWaveIdRegister() const { return ArchitectedSGPRs; }
  bool hasSDWA() const { return Generation <= 10; }
  /// Whether a three-operand vector instruction takes a 32-bit literal without an s_mov.
  bool hasVOP3Literal() const { return Generation >= 10; }
  /// How many scalar registers and literals one vector instruction can read.
  unsigned constantBusLimit() const { return Generation >= 10 ? 2 : 1; }
  /// Whether a 16-bit vector instruction clears the other half of its register.
  bool zeroesHighHalf() const { return Generation == 9; }
  /// Whether the result of an SDWA write to part of a register needs a wait state.
  bool waitsAfterPartialWrite() const { return PartialWriteHazard; }
  /// Whether the signed dot4, if there is one, may be v_dot4c_i32_i8.
  bool hasAccumulatingDot() const { return Generation <= 10; }
  /// s_pack_hl_b32_b16
  bool hasScalarPackHighLow() const { return Generation >= 11; }

  /// DPP wave_shl, wave_shr, wave_rol, wave_ror and row_bcast.
  bool hasWaveWideDPP() const { return Generation == 9; }
  bool hasRowXMask() const { return Generation >= 10; }
  /// DPP row_share, which CDNA 2 and later call row_newbcast.
  bool hasRowShare() const { return Generation >= 10 || Cdna2; }
  /// Whether three-operand instructions take DPP.
  bool hasVOP3DPP() const { return Generation >= 11; }
  /// Whether the second source of a DPP instruction may be an SGPR or a constant.
  bool hasScalarDPPSource() const { return ScalarDPPSource; }
  bool hasDPP8() const { return Generation >= 10; }
  /// v_permlane16_b32 and v_permlanex16_b32.
  bool hasPermlane16() const { return Generation >= 10; }
  bool hasPermlane64() const { return Generation >= 11; }
  bool hasPermlaneSwap() const { return PermlaneSwap; }
  /// v_dot4 on bytes.
  bool hasDot4() const { return Dot4; }
  /// v_pk_mul_f32 and its like.
  bool hasPackedFloats() const { return PackedFloats; }
  /// v_cvt_pk_bf16_f32
  bool roundsToBfloat() const { return BfloatConversion; }
  /// v_cvt_pk_f32_fp8 and v_cvt_pk_f32_bf8, and whether their formats are the FNUZ ones.
  bool convertsFp8() const { return Fp8Conversion; }
  bool hasFp8WithoutNegativeZero() const { return Generation == 9 && !BfloatConversion; }
  /// v_cvt_scalef32_pk_f32_fp4, and the same to halves and bfloats.
  bool convertsFp4() const { return Fp4Conversion; }
  /// v_bitop3, which computes any bitwise function of three words.
  bool hasBitOp3() const { return BitOp3; }

  /// Whether a block may span two compute units, so that __syncthreads empties the vector cache.
  bool emptiesCacheAtBarriers() const { return SplitsBlocks; }

  /// Whether dependent instructions must be kept apart with s_nop.
  bool needsWaitStates() const { return Generation == 9; }
  /// Whether the result of v_exp and its like needs a wait before the next vector instruction.
  bool hasTranscendentalHazard() const { return TranscendentalHazard; }
  bool hasCmpxPermlaneHazard() const { return Generation >= 10; }
  bool hasSgprReadHazard() const { return Generation == 12; }
  /// How many neighbouring lanes ds_bpermute can reach.
  unsigned bpermuteSpan() const { return Generation == 10 || Generation == 11 ? 32 : WaveSize; }

private:
  unsigned Generation = 0;
  unsigned WaveSize = 0;
  bool Supported = false;
  bool ArchitectedSGPRs = false;
  bool HasTwentyWaves = false;
  bool Dot4 = false;
  bool PackedFloats = false;
  bool BitOp3 = false;
  bool PermlaneSwap = false;
  bool PartialWriteHazard = false;
  bool TranscendentalHazard = false;
  bool BfloatConversion = false;
  bool Fp8Conversion = false;
  bool Fp4Conversion = false;
  bool Cdna2 = false;
  bool SplitsBlocks = false;
  bool ScalarDPPSource = false;
};

} // namespace wavefold

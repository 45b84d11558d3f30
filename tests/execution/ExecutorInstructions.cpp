// Worked examples of the instructions that wavefold's rules emit, and that no library test reaches
// with inactive lanes. The values follow from the ISA guides' definitions.
#include "executor/state/Type.h"
#include "tests/support/Program.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace wavefold::test {
namespace {

struct Example {
  /// Space-separated GPUs.
  const char *On;
  /// %0 is the destination, and %1 and %2 are a and b.
  std::string Assembly;
  /// The destination afterwards, in some lanes. Lanes beyond the wave are not checked.
  std::map<unsigned, uint32_t> Lanes;
};

constexpr const char *All = "gfx900 gfx950 gfx1030_w64 gfx1100 gfx1100_w64 gfx1201_w64";
constexpr const char *Gfx9 = "gfx900 gfx950", *Sdwa = "gfx900 gfx950 gfx1030_w64";
constexpr const char *Rdna = "gfx1030_w64 gfx1100 gfx1100_w64 gfx1201_w64";
// LLVM 20 neither emits nor decodes the upper halves of registers.
constexpr const char *True16 = LLVM_VERSION_MAJOR == 20 ? "" : "gfx1100 gfx1100_w64";

std::string dpp(const char *Control) { return std::string("v_mov_b32_dpp %0, %1 ") + Control; }

// a is 100 + lane, b is 4 * (lane + 31), the destination starts as 7, and lanes 2, 17 and 34 are
// inactive.
const Example Moves[] = {
    {All, dpp("quad_perm:[1,2,3,0]"), {{0, 101}, {1, 7}, {3, 100}, {61, 162}}},
    {All, dpp("quad_perm:[1,2,3,0] bound_ctrl:1"), {{0, 101}, {1, 0}}},
    {All, dpp("row_shl:3"), {{0, 103}, {12, 115}, {13, 7}, {16, 119}}},
    {All, dpp("row_shr:3 bound_ctrl:1"), {{3, 100}, {5, 0}, {18, 0}, {19, 116}}},
    {All, dpp("row_ror:3"), {{0, 113}, {3, 100}, {16, 129}}},
    {All, dpp("row_mirror"), {{0, 115}, {13, 7}, {31, 116}}},
    {All, dpp("row_half_mirror"), {{0, 107}, {8, 115}}},
    {All, dpp("row_mirror row_mask:0x2 bank_mask:0x4 bound_ctrl:1"), {{8, 7}, {20, 7}, {24, 123}}},
    {All, "v_add_f32_dpp %0, %1, %2 row_shr:1 bound_ctrl:1", {{0, 124}, {1, 228}, {3, 136}}},
    {Gfx9, "v_subrev_u32_dpp %0, %1, %2 row_shl:1", {{0, 28}}},
    {Rdna, "v_subrev_nc_u32_dpp %0, %1, %2 row_shl:1", {{0, 28}}},
    {Sdwa, "v_lshlrev_b32_dpp %0, %1, %2 row_shl:1", {{0, 128 << 4}}},
    {"gfx1100 gfx1201_w64", "v_lshlrev_b32_dpp %0, %1, %2 row_shl:1", {{0, 124 << 5}}},
    {Gfx9, dpp("wave_shl:1"), {{15, 116}, {63, 7}}},
    {Gfx9, dpp("wave_shr:1"), {{0, 7}, {32, 131}}},
    {Gfx9, dpp("wave_rol:1"), {{0, 101}, {63, 100}}},
    {Gfx9, dpp("wave_ror:1"), {{0, 163}, {1, 100}}},
    {Gfx9, dpp("row_bcast:15"), {{16, 115}, {47, 131}, {48, 147}}},
    {Gfx9, dpp("row_bcast:31"), {{32, 131}, {63, 131}}},
    {"gfx950", dpp("row_newbcast:1"), {{0, 101}, {16, 7}, {40, 133}}},
    {Rdna, dpp("row_share:1"), {{0, 101}, {16, 7}, {40, 133}}},
    {Rdna, dpp("row_xmask:5 bound_ctrl:1"), {{0, 105}, {7, 0}}},
    {Rdna, dpp("row_xmask:5 fi:1"), {{7, 102}}},
    {Rdna, dpp("dpp8:[7,2,0,0,1,1,5,3]"), {{0, 107}, {1, 0}, {14, 113}}},
    {Rdna, dpp("dpp8:[7,2,0,0,1,1,5,3] fi:1"), {{1, 102}}},
    {Rdna, "v_permlane16_b32 %0, %1, 0x23, 5", {{0, 103}, {1, 7}, {8, 105}, {25, 116}}},
    {Rdna, "v_permlanex16_b32 %0, %1, 0x13, 5 op_sel:[0,1]", {{0, 119}, {1, 0}, {56, 137}}},
    {Rdna, "v_permlanex16_b32 %0, %1, 0x13, 5 op_sel:[1,0]", {{1, 117}}},
    {"gfx1100_w64 gfx1201_w64",
     "v_mov_b32 %0, %1\n v_permlane64_b32 %0, %0",
     {{0, 132}, {33, 101}}},
    {All, "ds_swizzle_b32 %0, %1 offset:swizzle(SWAP,16)", {{0, 116}, {1, 0}, {32, 148}}},
    {All, "ds_swizzle_b32 %0, %1 offset:swizzle(BROADCAST,8,3)", {{0, 103}, {47, 143}}},
    {All, "ds_swizzle_b32 %0, %1 offset:swizzle(QUAD_PERM,3,2,1,0)", {{0, 103}, {1, 0}}},
    {All, "ds_swizzle_b32 %0, %1 offset:0xc020", {{0, 101}, {31, 100}, {63, 132}}},
    {"gfx900 gfx950 gfx1201_w64", "ds_bpermute_b32 %0, %2, %1", {{1, 132}, {3, 0}, {33, 100}}},
    {"gfx1030_w64 gfx1100 gfx1100_w64", "ds_bpermute_b32 %0, %2, %1", {{1, 100}, {33, 132}}},
    {All, "ds_bpermute_b32 %0, %2, %1 offset:132", {{0, 100}, {5, 105}}},
    {All, "v_readlane_b32 vcc_lo, %1, 17\n s_nop 1\n v_mov_b32 %0, vcc_lo", {{0, 117}}},
};

// The same in a full wave.
const Example Swaps[] = {
    {"gfx950", "v_permlane16_swap_b32 %0, %1", {{0, 7}, {16, 100}, {63, 147}}},
    {"gfx950", "v_permlane32_swap_b32 %1, %0", {{0, 132}, {31, 163}, {32, 7}}},
};

// a is 0x8142c384, b is 0x15f62778, and the destination starts as 0xaaaabbbb.
const Example Bytes[] = {
    {All, "s_mov_b32 vcc_lo, 0x0c0d0700\n v_perm_b32 %0, %1, %2, vcc_lo", {{0, 0x00ff8178}}},
    {All, "s_mov_b32 vcc_lo, 0x0b0a0908\n v_perm_b32 %0, %2, %1, vcc_lo", {{0, 0x0000ffff}}},
    {All, "v_alignbit_b32 %0, %1, %2, 12", {{0, 0x38415f62}}},
    {All, "v_bfi_b32 %0, %1, %2, %0", {{0, 0x2bea3b3b}}},
    {All, "v_cvt_pk_i16_i32 %0, %1, %2", {{0, 0x7fff8000}}},
    {All, "v_cvt_pk_u16_u32 %0, 9, %1", {{0, 0xffff0009}}},
    {All, "s_pack_lh_b32_b16 vcc_lo, 5, 0x12345678\n v_mov_b32 %0, vcc_lo", {{0, 0x12340005}}},
    // A 32-bit literal in an unsigned 64-bit operand is extended with zeros.
    {All, "s_mov_b64 vcc, 0xfff00000\n v_mov_b32 %0, vcc_hi", {{0, 0}}},
    {All, "v_lerp_u8 %0, %1, %2, %0", {{0, 0x4b9c757e}}},
    {All, "v_lerp_u8 %0, %1, 1, 1", {{0, 0x40216143}}},
    {All, "v_sad_hi_u8 %0, %1, %2, 5", {{0, 0x01c80005}}},
    {All, "v_sad_u16 %0, %1, %2, 5", {{0, 0x1075d}}},
    {All, "v_msad_u8 %0, %1, 64, 5", {{0, 0x49}}},
    {Gfx9, "v_mov_b32 %0, 0x1230045\n v_sat_pk_u8_i16 %0, %0", {{0, 0xff45}}},
    {Gfx9, "v_sat_pk_u8_i16 %0, %1", {{0, 0}}},
    {"gfx950 gfx1030_w64", "v_dot8_i32_i4 %0, %1, %2, 5", {{0, 0xffffffbf}}},
    {"gfx950 gfx1100", "v_dot8_u32_u4 %0, %1, %2, 5", {{0, 223}}},
    {"gfx1100 gfx1201_w64", "v_dot4_i32_iu8 %0, %1, %2, 5", {{0, 42395}}},
    {"gfx1100 gfx1201_w64", "v_dot4_i32_iu8 %0, %1, %2, 5 neg_lo:[1,0,0]", {{0, -3685u}}},
    {"gfx1100 gfx1201_w64", "v_dot4_i32_iu8 %0, %1, %2, 5 neg_lo:[1,1,0]", {{0, -20581u}}},
    {All, "v_pk_add_u16 %0, %1, %2 op_sel:[1,0] op_sel_hi:[0,1]", {{0, 0xd97aa8ba}}},
    {Sdwa,
     "v_or_b32_sdwa %0, %1, %2 dst_unused:UNUSED_PAD src0_sel:BYTE_3 src1_sel:WORD_1",
     {{0, 0x15f7}}},
    {Sdwa, "v_mov_b32_sdwa %0, sext(%1) src0_sel:BYTE_1", {{0, 0xffffffc3}}},
    {Sdwa, "v_mov_b32_sdwa %0, %1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", {{0, 0x8400}}},
    {Sdwa, "v_mov_b32_sdwa %0, %1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", {{0, 0xffff8400}}},
    {Sdwa, "v_mov_b32_sdwa %0, %1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", {{0, 0xc384bbbb}}},
    {Gfx9, "v_add_u16 %0, %1, %2", {{0, 0xeafc}}},
    {"gfx1030_w64", "v_add_nc_u16 %0, %1, %2", {{0, 0xaaaaeafc}}},
    // v_mov_b16 v1.h, v2.l and v_mov_b16 v1.l, v2.h, which not every assembler accepts.
    {True16,
     "v_mov_b32 v1, %0\n v_mov_b32 v2, %1\n .long 0x7f023902\n v_mov_b32 %0, v1",
     {{0, 0xc384bbbb}}},
    {True16,
     "v_mov_b32 v1, %0\n v_mov_b32 v2, %1\n .long 0x7e023982\n v_mov_b32 %0, v1",
     {{0, 0xaaaa8142}}},
    {"gfx1100",
     "v_mov_b32 v1, %1\n v_mov_b32 v2, %2\n v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1\n"
     "v_sub_nc_u32 %0, v2, v1",
     {{0, 0x6b4c9c0c}}},
};

uint32_t bits(float Value) { return llvm::bit_cast<uint32_t>(Value); }

// a is 0x42004000: the halves 3 and 2, or the bfloats 32 and 2. b is 1.5.
constexpr const char *Finite8 = "gfx942", *Ocp8 = "gfx950 gfx1201_w64";
const Example SmallFloats[] = {
    {"gfx950 gfx1100", "v_dot2_f32_f16 %0, %1, %1, %2", {{0, bits(14.5f)}}},
    {"gfx950 gfx1100", "v_dot2_f32_f16 %0, %1, %1, %2 neg_hi:[1,0,0]", {{0, bits(-3.5f)}}},
    {"gfx1100",
     "v_dot2_f32_f16 %0, %1, 1.0, %2 op_sel_hi:[1,0,1] neg_lo:[0,0,1]",
     {{0, bits(3.5f)}}},
    {"gfx950 gfx1030_w64", "v_mov_b32 %0, %2\n v_dot2c_f32_f16 %0, %1, %1", {{0, bits(14.5f)}}},
    {"gfx950 gfx1100", "v_dot2_f32_bf16 %0, %1, %1, %2", {{0, bits(1029.5f)}}},
    {"gfx1100", "v_cvt_pk_i16_f32 %0, %1, -%2", {{0, 0xffff0020}}},
    {"gfx1100", "v_cvt_pk_u16_f32 %0, -%2, %1", {{0, 0x00200000}}},
    {"gfx950", "v_cvt_f32_bf16 %0, %1", {{0, bits(2)}}},
    {"gfx950", "v_mov_b32 %0, 0x3f818000\n v_cvt_pk_bf16_f32 %0, %0, %2", {{0, 0x3fc03f82}}},
    {Finite8, "v_cvt_f32_fp8_sdwa %0, %1 src0_sel:BYTE_3", {{0, bits(1.25f)}}},
    {"gfx950", "v_cvt_f32_fp8_sdwa %0, %1 src0_sel:BYTE_3", {{0, bits(2.5f)}}},
    {"gfx1201_w64", "v_cvt_f32_bf8 %0, %1 byte_sel:3", {{0, bits(3)}}},
    {Finite8, "v_cvt_pk_f32_bf8 v[2:3], %1\n v_mov_b32 %0, v3", {{0, bits(1)}}},
    {"gfx1201_w64",
     "v_cvt_pk_f32_fp8_e64 v[2:3], %1 op_sel:[1,0]\n v_mov_b32 %0, v3",
     {{0, bits(2.5f)}}},
    {Finite8, "v_cvt_pk_fp8_f32 %0, %2, -%2", {{0, 0xaaaac444}}},
    {Ocp8, "v_cvt_pk_fp8_f32 %0, %2, -%2 op_sel:[0,0,1]", {{0, 0xbc3cbbbb}}},
    {Ocp8, "v_cvt_pk_bf8_f32 %0, %2, 4.0", {{0, 0xaaaa443e}}},
    {"gfx950", "v_cvt_scalef32_pk_f16_fp4 %0, %1, 1.0 op_sel:[1,1,0]", {{0, 0x40003c00}}},
    {"gfx950", "v_cvt_scalef32_pk_bf16_fp4 %0, %1, 2.0 op_sel:[1,0,0]", {{0, 0x40800000}}},
    {"gfx950",
     "v_cvt_scalef32_pk_f32_fp4 v[2:3], %1, %2 op_sel:[1,1,0]\n s_nop 0\n v_mov_b32 %0, v3",
     {{0, bits(2)}}},
    {"gfx1201_w64", "v_dot4_f32_fp8_bf8 %0, %1, %1, %2", {{0, bits(13)}}},
};

// a is a signalling NaN, and b is 1.5.
constexpr uint32_t NaN = 0x7fc00000;
constexpr const char *Older = "gfx900 gfx950 gfx1030_w64 gfx1100";
const Example Edges[] = {
    {Older, "v_max_f32 %0, %1, %2", {{0, NaN}}},
    {Older, "v_min_f32 %0, %2, %1", {{0, NaN}}},
    {Older, "v_max_f32 %0, %1, %1\n v_max_f32 %0, %0, %2", {{0, bits(1.5f)}}},
    {Older, "v_max3_f32 %0, %1, 4.0, %2", {{0, bits(1.5f)}}},
    {Older, "v_min3_f32 %0, 4.0, %2, %1", {{0, NaN}}},
    {"gfx1201_w64", "v_max_num_f32 %0, %1, %2", {{0, bits(1.5f)}}},
    {All, "v_max_f32 %0, %1, %1\n v_med3_f32 %0, %2, 4.0, %0", {{0, bits(1.5f)}}},
    {All, "v_sin_f32 %0, 1.0", {{0, 0}}},
    {All, "v_sin_f32 %0, %2", {{0, 0}}},
    {All, "v_sin_f32 %0, 0xbe800000", {{0, bits(-1)}}},
    {All, "v_cos_f32 %0, 0x3e800000", {{0, 0}}},
    {All, "v_cos_f32 %0, %2", {{0, bits(-1)}}},
};

// Registers chosen at run time. v1 is a, and v2 is b.
const Example Indexed[] = {
    {Gfx9, "s_set_gpr_idx_on 1, gpr_idx(SRC0)\n v_mov_b32 %0, v1\n s_set_gpr_idx_off", {{0, 22}}},
    {Gfx9,
     "s_set_gpr_idx_on 1, gpr_idx(DST)\n v_mov_b32 v1, 5\n s_set_gpr_idx_off\n v_add_u32 %0, v1, "
     "v2",
     {{0, 16}}},
    {Rdna, "s_mov_b32 m0, 1\n v_movrels_b32 %0, v1", {{0, 22}}},
    {Rdna, "s_mov_b32 m0, 1\n v_movreld_b32 v1, 5\n v_add_nc_u32 %0, v1, v2", {{0, 16}}},
    {All,
     "s_mov_b32 m0, 1\n s_mov_b32 vcc_lo, 9\n s_movreld_b32 s60, vcc_lo\n v_mov_b32 %0, s61",
     {{0, 9}}},
};

class Instructions : public BuildTest {
protected:
  /// In holds the destination, a, b and "is active" for each lane.
  static void check(llvm::ArrayRef<Example> Examples, const Words &In) {
    std::string Text = "#include \"tests/support/MiniHip.h\"\n";
    std::map<std::string, const Example *> Kernels;
    for (const Example &Each : Examples) {
      if (!executor::isAmong(gpu().name(), Each.On))
        continue;
      std::string Name = "k" + llvm::utostr(Kernels.size());
      Kernels[Name] = &Each;
      Text += "KERNEL(" + Name + R"() {
        const u32 *own = in + 4 * threadIdx.x;
        u32 d = own[0], a = own[1], b = own[2];
        asm volatile("" : "+v"(d), "+v"(a), "+v"(b));
        if (own[3])
          asm volatile(R"asm(v_mov_b32 v1, %1
                             v_mov_b32 v2, %2
                             s_nop 4
                             )" +
              Each.Assembly + R"(
                             s_waitcnt lgkmcnt(0)
                             s_nop 4)asm"
                       : "+v"(d), "+v"(a), "+v"(b)::"vcc", "v1", "v2", "v3", "s61");
        out[threadIdx.x] = d;
      })";
    }
    if (Kernels.empty())
      GTEST_SKIP();
    Program Code = program(Source::hip(Text));
    ASSERT_FALSE(Code.kernelNames().empty());
    for (const auto &[Name, Each] : Kernels) {
      Words Out = Code.run(Name, {1, waveSize()}, In, waveSize());
      for (auto [Lane, Expected] : Each->Lanes)
        if (Lane < waveSize())
          EXPECT_EQ(Out[Lane], Expected) << Each->Assembly << ", lane " << Lane;
    }
  }
};

TEST_P(Instructions, MoveBetweenLanes) {
  Words In;
  for (unsigned Lane = 0; Lane < 64; ++Lane)
    In.insert(In.end(), {7, 100 + Lane, 4 * (Lane + 31), Lane != 2 && Lane != 17 && Lane != 34});
  check(Moves, In);
}

TEST_P(Instructions, SwapBetweenLanes) {
  Words In;
  for (unsigned Lane = 0; Lane < 64; ++Lane)
    In.insert(In.end(), {7, 100 + Lane, 0, 1});
  check(Swaps, In);
}

Words inEveryLane(uint32_t Destination, uint32_t A, uint32_t B) {
  Words In;
  for (unsigned Lane = 0; Lane < 64; ++Lane)
    In.insert(In.end(), {Destination, A, B, 1});
  return In;
}

TEST_P(Instructions, MoveBytes) { check(Bytes, inEveryLane(0xaaaabbbb, 0x8142c384, 0x15f62778)); }

TEST_P(Instructions, SmallFloats) {
  check(SmallFloats, inEveryLane(0xaaaabbbb, 0x42004000, bits(1.5f)));
}

TEST_P(Instructions, EdgesOfFloats) { check(Edges, inEveryLane(0, 0x7f800001, bits(1.5f))); }

TEST_P(Instructions, AtomicsHeedTheirWholeName) {
  if (gpu().generation() != 12)
    GTEST_SKIP();
  Program Code = program(Source::hip(R"(#include "tests/support/MiniHip.h"
    #define ATOMIC(Name, Word) asm volatile(Name " %0, %1, %2, off th:TH_ATOMIC_RETURN\n s_wait_loadcnt 0" \
        : "=&v"(old) : "v"(out + Word), "v"(in[1]) : "memory")
    KERNEL(k) {
      u32 old;
      out[0] = out[1] = in[0];
      ATOMIC("global_atomic_sub_clamp_u32", 0);
      ATOMIC("global_atomic_cond_sub_u32", 1);
    }
    KERNEL(unknown) { asm volatile("ds_storexchg_2addr_rtn_b32 v[2:3], v0, v0, v0" ::: "v2", "v3"); })"));
  EXPECT_EQ(Code.run("k", {1, 1}, {5, 7}, 2), Words({0, 5}));
  EXPECT_EQ(Code.run("k", {1, 1}, {7, 5}, 2), Words({2, 2}));
  Words Out(1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "unknown instruction",
                      Code.launch("unknown", {1, 1}, {Out, Out}).message());
}

TEST_P(Instructions, IndexedRegisters) { check(Indexed, inEveryLane(0, 11, 22)); }

TEST(Halves, ConvertAsLlvmDoes) {
  using llvm::APFloat;
  for (unsigned Raw = 0; Raw < 0x10000; ++Raw) {
    APFloat Half(APFloat::IEEEhalf(), llvm::APInt(16, Raw));
    double Value = executor::halfToReal(Raw);
    ASSERT_TRUE(Half.isNaN() ? std::isnan(Value) : Half.convertToDouble() == Value) << Raw;
    // Around the middle between this half and the next.
    double Next =
        (Raw & 0x7fff) == 0x7bff ? std::copysign(65536, Value) : executor::halfToReal(Raw + 1);
    double Middle = (Value + Next) / 2;
    if (!Half.isFinite())
      continue;
    for (double Real :
         {Value, std::nextafter(Middle, Value), Middle, std::nextafter(Middle, Next)}) {
      APFloat Rounded(Real);
      bool Inexact = false;
      Rounded.convert(APFloat::IEEEhalf(), APFloat::rmNearestTiesToEven, &Inexact);
      ASSERT_EQ(executor::realToHalf(Real), Rounded.bitcastToAPInt().getZExtValue()) << Real;
    }
  }
}

WAVEFOLD_TEST_BUILDS(Instructions, builds(gpusNamed(std::string(All) + " gfx942"), {Stock}));

} // namespace
} // namespace wavefold::test

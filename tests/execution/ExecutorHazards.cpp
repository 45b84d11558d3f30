// The executor stops where hardware could give a wrong value, and only there.
#include "tests/support/Program.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::test {
namespace {

struct Case {
  /// Space-separated GPUs.
  const char *On;
  /// Instructions between semicolons. The part in braces makes them right, and without it they
  /// must stop; with no braces they are right. %0 is `out`, and v4 is 0.
  std::string Assembly;
  const char *Message = "";
};

constexpr const char *All = "gfx900 gfx942 gfx1030 gfx1100 gfx1201";
constexpr const char *Gfx9 = "gfx900 gfx942", *Rdna = "gfx1030 gfx1100 gfx1201";
constexpr const char *Older = "gfx900 gfx942 gfx1030 gfx1100";

const Case Cases[] = {
    {Gfx9, "v_mov_b32 v1, 0; s_nop 0; {s_nop 0;} v_mov_b32_dpp v2, v1 row_shr:1",
     "2 must follow the vector write of v1"},
    {Gfx9, "v_mov_b32 v1, 0; v_mov_b32_dpp v2, v3 row_shr:1"},
    {Rdna, "v_mov_b32 v1, 0; v_mov_b32_dpp v2, v1 row_shr:1"},
    {Gfx9, "v_cmpx_eq_u32 vcc, v4, v4; s_nop 3; {v_nop;} v_mov_b32_dpp v2, v1 row_shr:1",
     "5 must follow the vector write of exec"},
    {Gfx9, "v_readfirstlane_b32 s20, v4; s_nop 2; {s_nop 0;} v_readlane_b32 s21, v1, s20",
     "4 must follow the vector write of s20"},
    {Gfx9, "v_readfirstlane_b32 s20, v4; s_nop 2; {s_nop 0;} v_writelane_b32 v1, 0, s20", "s20"},
    {All, "s_mov_b32 s20, 0; v_readlane_b32 s21, v1, s20"},
    {"gfx942", "v_mov_b32 v1, 0; {s_nop 0;} v_readfirstlane_b32 s20, v1", "1 must follow"},
    {"gfx900 gfx1100", "v_mov_b32 v1, 0; v_readfirstlane_b32 s20, v1; v_mov_b32 v1, s20"},
    {"gfx942", "v_readlane_b32 s20, v1, 0; s_nop 0; {s_nop 0;} v_mov_b32 v1, s20", "2 must"},
    {"gfx942", "v_cmpx_eq_u32 vcc, v4, v4; s_nop 2; {s_nop 0;} v_readlane_b32 s20, v1, 0", "exec"},
    {"gfx942", "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1; {s_nop 0;} v_mov_b32 v2, v1", "partial"},
    {"gfx942", "v_mad_u16 v1, v2, v2, v2 op_sel:[0,0,0,1]; {s_nop 0;} v_mov_b32 v2, v1", "partial"},
    {"gfx942",
     "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1; {s_nop 0;}"
     "v_mov_b32_sdwa v1, v3 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE",
     "partial"},
    {"gfx942", "v_mov_b32_sdwa v1, v2 src0_sel:BYTE_1; v_mov_b32 v2, v1"},
    {"gfx900 gfx1030", "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1; v_mov_b32 v2, v1"},
    {"gfx950",
     "s_mov_b64 exec, -1; v_mov_b32 v1, 0; s_nop 0; {s_nop 0;} v_permlane32_swap_b32 v1, v2",
     "2 must"},
    {"gfx950", "{s_mov_b64 exec, -1;} v_permlane16_swap_b32 v1, v2", "swap in a partial wave"},
    {"gfx1100", "v_exp_f32 v1, v4; s_nop 7; {s_waitcnt_depctr 0xfff;} v_mov_b32 v2, v1",
     "s_waitcnt_depctr"},
    {"gfx1100", "v_rcp_f32 v1, v4; v_mov_b32 v2, v3"},
    {"gfx1100", "v_exp_f32 v1, v4; v_exp_f32 v2, v4; {v_exp_f32 v2, v4;} v_mov_b32 v3, v1",
     "s_waitcnt_depctr"},
    {"gfx1250", "v_exp_f32 v1, v4; s_nop 7; {v_nop;} v_mov_b32 v2, v1", "transcendental"},
    {"gfx1250", "v_exp_f32 v1, v4; v_rcp_f32 v2, v1; v_nop"},
    {"gfx1030 gfx1201", "v_exp_f32 v1, v4; v_mov_b32 v2, v1"},
    {"gfx1100 gfx1201",
     "v_cmpx_eq_u32 v4, v4; v_nop; {v_mov_b32 v1, v1;} v_permlanex16_b32 v2, v1, 0, 0", "v_cmpx"},
    {"gfx1030", "v_cmpx_eq_u32 v4, v4; v_permlanex16_b32 v2, v1, 0, 0"},

    {"gfx942", "v_mov_b32 v1, 0; s_nop 0; {s_nop 0;} v_mfma_f32_4x4x1_16b_f32 a[0:3], v1, v4, 0",
     "2 must follow the vector write of v1"},
    {"gfx942",
     "v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[2:3], 0; s_nop 5; {s_nop 0;} v_accvgpr_read_b32 "
     "v1, a2",
     "7 must follow 'v_mfma"},
    {"gfx950",
     "v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[2:3], 0; s_nop 6; {s_nop 0;} v_accvgpr_read_b32 "
     "v1, a2",
     "8 must follow"},
    {"gfx942 gfx950",
     "v_mfma_f32_16x16x4_f32 a[0:3], v2, v2, 0; v_mfma_f32_16x16x4_f32 a[0:3], v2, v2, a[0:3];"
     "s_nop 7; s_nop 0; {s_nop 0;} v_mfma_f32_16x16x4_f32 a[4:7], a1, v2, 0",
     "10 must follow"},
    {"gfx942",
     "v_mfma_f32_16x16x16_f16 a[0:3], v[2:3], v[2:3], a[4:7]; s_nop 1; {s_nop 0;} "
     "v_accvgpr_write_b32 a5, 0",
     "3 must follow"},
    {"gfx1201",
     "v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[0:3], 0; s_nop 7; {v_nop;}"
     "v_wmma_f32_16x16x16_f16 v[16:23], v[8:11], v[0:3], 0",
     "between a matrix product"},

    // While one half of a register loads, the other may be read.
    {"gfx1100",
     "global_load_d16_hi_b16 v1, v4, %0; v_fma_mix_f32 v2, v1, v4, v4 op_sel_hi:[1,0,0];"
     "global_store_b8 v4, v1, %0 offset:4; {s_waitcnt vmcnt(0);} v_lshrrev_b32 v2, 16, v1",
     "v1 is used"},
    {Older,
     "ds_bpermute_b32 v1, v4, v2; s_waitcnt vmcnt(0); {s_waitcnt lgkmcnt(0);} v_mov_b32 v2, v1",
     "v1 is used before the wait"},
    {All, "ds_swizzle_b32 v1, v2; {s_waitcnt lgkmcnt(0);} v_mov_b32 v1, 0", "v1 is used"},
    {Older,
     "ds_swizzle_b32 v1, v4; ds_swizzle_b32 v2, v4; s_waitcnt lgkmcnt(1); v_mov_b32 v3, v1;"
     "{s_waitcnt lgkmcnt(0);} v_mov_b32 v3, v2",
     "v2 is used"},
    {Older,
     "global_load_dword v1, v4, %0; global_load_dword v2, v4, %0; s_waitcnt vmcnt(1);"
     "v_mov_b32 v3, v1; {s_waitcnt vmcnt(0);} v_mov_b32 v3, v2",
     "v2 is used"},
    {Gfx9, "global_load_dword v1, v4, %0; global_store_dword v4, v4, %0; s_waitcnt vmcnt(1);"
           "v_mov_b32 v3, v1"},
    {"gfx1030 gfx1100",
     "global_load_dword v1, v4, %0; global_store_dword v4, v4, %0; s_waitcnt vmcnt(1);"
     "{s_waitcnt vmcnt(0);} v_mov_b32 v3, v1",
     "v1 is used"},
    {Older,
     "s_load_dword s20, %0, 0; s_load_dword s21, %0, 0; s_waitcnt lgkmcnt(1);"
     "{s_waitcnt lgkmcnt(0);} s_mov_b32 s21, s20",
     "s20 is used"},
    {Older,
     "s_mov_b64 s[20:21], %0; v_mov_b32 v2, s20; v_mov_b32 v3, s21; flat_load_dword v1, v[2:3];"
     "s_waitcnt lgkmcnt(0); {s_waitcnt vmcnt(0);} v_mov_b32 v2, v1",
     "v1 is used"},
    {"gfx1201 gfx1250",
     "global_load_b32 v1, v4, %0; s_wait_dscnt 0; {s_wait_loadcnt 0;} v_mov_b32 v2, v1",
     "v1 is used"},
    {"gfx1201 gfx1250",
     "ds_swizzle_b32 v1, v4; s_wait_loadcnt_dscnt 1; {s_wait_loadcnt_dscnt 0x100;} v_mov_b32 v2, "
     "v1",
     "v1 is used"},
    {"gfx1201 gfx1250",
     "s_load_b32 s20, %0, 0; s_wait_dscnt 0; {s_wait_kmcnt 0;} v_mov_b32 v2, s20", "s20"},

    // A scalar load after a store: of the same word, of a wider range, and of a word with the byte.
    {All,
     "global_store_dword v4, v4, %0 {offset:4}; s_load_dword s20, %0, 0; s_waitcnt lgkmcnt(0);"
     "v_mov_b32 v1, s20",
     "s20 may be stale"},
    {All,
     "global_store_dword v4, v4, %0 offset:4; s_load_dwordx2 s[20:21], %0, 0; s_waitcnt lgkmcnt(0);"
     "v_mov_b32 v1, s20; {s_mov_b32 s21, 0;} v_mov_b32 v1, s21",
     "s21 may be stale"},
    {All,
     "global_store_byte v4, v4, %0 offset:1; s_load_dword s20, %0, 0; s_waitcnt lgkmcnt(0);"
     "s_and_b32 s21, s20, 0xff{00}00",
     "s20 may be stale"},
    {All, "s_load_dword s20, %0, 0; s_waitcnt lgkmcnt(0); global_store_dword v4, v4, %0;"
          "v_mov_b32 v1, s20"},
};

std::string kernel(const std::string &Name, std::string Assembly) {
  std::replace(Assembly.begin(), Assembly.end(), ';', '\n');
  erase_if(Assembly, [](char C) { return C == '{' || C == '}'; });
  return "KERNEL(" + Name + ") { asm volatile(R\"(v_mov_b32 v4, 0\n s_nop 7\n" + Assembly +
         R"x()" :: "s"(out) : "vcc", "s20", "s21", "v1", "v2", "v3", "v4", "v23"); })x" + "\n";
}

class Hazards : public BuildTest {
protected:
  static std::string failureOf(const Program &Code, StringRef Kernel, const Launch &Shape,
                               const Words &In = {}, executor::Counts *Executed = nullptr) {
    Words Out(4);
    return Code.launch(Kernel, Shape, {Out, In}, Executed).message();
  }
};

TEST_P(Hazards, StopUnlessMended) {
  std::string Text = "#include \"tests/support/MiniHip.h\"\n";
  std::vector<const Case *> Chosen;
  for (const Case &Each : Cases)
    if (executor::isAmong(gpu().name(), Each.On)) {
      auto [Before, Rest] = StringRef(Each.Assembly).split('{');
      Text += kernel("right" + utostr(Chosen.size()), Each.Assembly) +
              kernel("wrong" + utostr(Chosen.size()), (Before + Rest.split('}').second).str());
      Chosen.push_back(&Each);
    }
  Program Code = program(Source::hip(Text));
  ASSERT_FALSE(Code.kernelNames().empty());
  for (auto [Index, Each] : enumerate(Chosen)) {
    SCOPED_TRACE(Each->Assembly);
    EXPECT_EQ(failureOf(Code, "right" + utostr(Index), {1, 1}), "");
    if (*Each->Message)
      EXPECT_PRED_FORMAT2(testing::IsSubstring, Each->Message,
                          failureOf(Code, "wrong" + utostr(Index), {1, 1}));
  }
}

// gfx1250 has no s_waitcnt.
using WrittenWaits = Hazards;

const Source Kernels = Source::hip(R"hip(
  #include "tests/support/MiniHip.h"
  INLINE void useScalarLoad(u32 *from) {
    asm volatile("s_load_dword s20, %0, 0\n s_waitcnt lgkmcnt(0)\n s_mov_b32 s20, s20"
                 :: "s"(from) : "s20", "memory");
  }
  KERNEL(other_wave) {
    bool meet = in[0];
    if (threadIdx.x == 0) out[0] = 1;
    if (meet) __syncthreads();
    if (threadIdx.x == warpSize) useScalarLoad(out);
  }
  KERNEL(other_block) {
    if (blockIdx.x == 0) { out[0] = 1; return; }
    __syncthreads();
    if (in[0]) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    useScalarLoad(out);
  }
  // The first wave waits for the second.
  KERNEL(flag) {
    __shared__ u32 set;
    set = 0;
    __syncthreads();
    if (threadIdx.x >= warpSize) {
      out[in[0]] = 1;
      __atomic_store_n(&set, 1, __ATOMIC_RELAXED);
    } else {
      while (!__atomic_load_n(&set, __ATOMIC_RELAXED)) {}
      useScalarLoad(out);
    }
  }
  KERNEL(counted) {
    asm volatile("ds_swizzle_b32 v1, v3\n ds_swizzle_b32 v2, v3\n s_waitcnt lgkmcnt(1)\n"
                 "s_waitcnt lgkmcnt(0)\n ds_swizzle_b32 v1, v2\n s_waitcnt lgkmcnt(0)\n"
                 "s_waitcnt lgkmcnt(0)\n s_nop 6" ::: "v1", "v2", "v3");
  }
)hip");

TEST_P(WrittenWaits, ScalarLoadIsStaleOnlyIfTheWriteIsOrderedBeforeIt) {
  Program Code = program(Kernels);
  for (auto [Kernel, Blocks, Ordered] :
       {std::tuple("other_wave", 1u, 1u), {"other_block", 2, 1}, {"flag", 1, 0}}) {
    Launch Shape(Blocks, 2 * waveSize());
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "stale", failureOf(Code, Kernel, Shape, {Ordered}));
    EXPECT_EQ(failureOf(Code, Kernel, Shape, {1 - Ordered}), "");
  }
}

TEST_P(WrittenWaits, WaitStatesAndRoundTripsAreCounted) {
  executor::Counts Executed;
  EXPECT_EQ(failureOf(program(Kernels), "counted", {3, 1}, {}, &Executed), "");
  EXPECT_EQ(Executed.LdsRoundTrips, 3u * 2);
  EXPECT_EQ(Executed.WaitStates, 3u * 7);
}

WAVEFOLD_TEST_BUILDS(WrittenWaits, builds(gpusNamed(std::string(All) + " gfx950"), {Stock}));
WAVEFOLD_TEST_BUILDS(Hazards, builds(gpusNamed(std::string(All) + " gfx950 gfx1250"), {Stock}));

} // namespace
} // namespace wavefold::test

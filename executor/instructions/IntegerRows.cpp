// Integer and bit instructions, scalar and vector, after the pseudo-code of AMD's ISA guides.
#include "executor/instructions/Operations.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;

namespace wavefold::executor {
namespace {

Number ones(Number Count) { return (Number(1) << Count) - 1; }
Number magnitude(Number Value) { return Value < 0 ? -Value : Value; }
Number median(Number A, Number B, Number C) {
  return std::clamp(C, std::min(A, B), std::max(A, B));
}

/// The Width bits at Offset, extended as Class says.
Number field(Number Value, Number Offset, Number Width, Type::Classes Class) {
  return Width == 0 ? 0 : Type{Class, std::min<unsigned>(Width, 64)}.extend(Value >> Offset);
}

/// Sets Flag if Value does not fit 32 bits.
Number overflowing(Number Value, Type::Classes Class, bool &Flag) {
  Flag = Value != Type{Class, 32}.extend(Value);
  return Value;
}
Number carrying(Number Value, bool &Flag) { return overflowing(Value, Type::Unsigned, Flag); }

/// Clang 19 cannot compile a vectorised test of a bit of a Number.
bool testBit(uint64_t Value, unsigned Index) { return Value >> Index & 1; }

int firstOne(uint64_t Value) { return Value ? countr_zero(Value) : -1; }
int leadingZeros(uint64_t Value, unsigned Bits) {
  return Value ? countl_zero(Value << (64 - Bits)) : -1;
}

/// Counts the bits of one half of a lane mask, which starts at lane First, that are below Lane.
int countBelow(Number Half, unsigned First, unsigned Lane) {
  return popcount(uint64_t(Half << First & ones(Lane)));
}

uint32_t permuteBytes(uint64_t Bytes, uint32_t Selectors) {
  uint32_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    unsigned Selector = Selectors >> Shift & 0xff;
    uint32_t Byte = Selector == 12 ? 0 : 0xff;
    if (Selector < 8)
      Byte = Bytes >> Selector * 8 & 0xff;
    else if (Selector < 12) // The sign of byte 1, 3, 5 or 7.
      Byte *= Bytes >> ((Selector - 8) * 16 + 15) & 1;
    Result |= Byte << Shift;
  }
  return Result;
}

Number truthTable(unsigned Table, Number A, Number B, Number C) {
  Number Result = 0;
  for (unsigned Entry = 0; Entry < 8; ++Entry)
    if (Table >> Entry & 1)
      Result |= (Entry & 4 ? A : ~A) & (Entry & 2 ? B : ~B) & (Entry & 1 ? C : ~C);
  return Result;
}

Number dot(Number A, Number B, Type Left, Type Right) {
  Number Sum = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += Left.Bits)
    Sum += Left.extend(A >> Shift) * Right.extend(B >> Shift);
  return Sum;
}
Number dot(Number A, Number B, Type Element) { return dot(A, B, Element, Element); }
Number mixedDot(Number A, Number B, unsigned Bits, unsigned Signs) {
  return dot(A, B, {Signs & 1 ? Type::Signed : Type::Unsigned, Bits},
             {Signs & 2 ? Type::Signed : Type::Unsigned, Bits});
}

/// With Masked, an element of B that is 0 adds nothing.
Number distances(Number A, Number B, unsigned Bits, bool Masked = false) {
  Number Sum = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += Bits)
    if (Number Reference = B >> Shift & ones(Bits); Reference != 0 || !Masked)
      Sum += magnitude((A >> Shift & ones(Bits)) - Reference);
  return Sum;
}

/// The lowest bit of each byte of Rounding says whether that average rounds up.
uint32_t byteAverages(uint32_t A, uint32_t B, uint32_t Rounding) {
  uint32_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8)
    Result |= ((A >> Shift & 0xff) + (B >> Shift & 0xff) + (Rounding >> Shift & 1)) / 2 << Shift;
  return Result;
}

Number saturatedBytes(Number Low, Number High, Type::Classes Class) {
  Type Byte = {Class, 8};
  return (Byte.saturate(High) & 0xff) << 8 | (Byte.saturate(Low) & 0xff);
}

Number pack(Number Low, Number High) { return (High & 0xffff) << 16 | (Low & 0xffff); }
Number packSaturated(Number Low, Number High, Type Half) {
  return pack(Half.saturate(Low), Half.saturate(High));
}

constexpr Type::Classes Signed = Type::Signed, Unsigned = Type::Unsigned;
// clang-format would take A * B for a declaration.
// clang-format off
const Row IntegerRows[] = {
    // Moves and selects.
    {"s_mov_b{32,64} v_mov_b{16,32,64} v_accvgpr_{read,write,mov}_b32", COMPUTE(A)},
    {"s_sext_i32_i{8,16} v_cvt_i32_i16 v_cvt_u32_u16", COMPUTE(A)},
    {"s_movk_i32", COMPUTE(A), 0, "i32 i16"},
    {"s_cmov_b{32,64}", COMPUTE(Flag ? A : B), Accumulates},
    {"s_cmovk_i32", COMPUTE(Flag ? A : B), Accumulates, "i32 i16 i32"},
    {"s_cselect_b{32,64}", COMPUTE(Flag ? A : B)},
    {"v_cndmask_b32", COMPUTE(C ? B : A), 0, "b32 b32 b32 mask"},
    {"v_cndmask_b16", COMPUTE(C ? B : A), 0, "b16 b16 b16 mask"},

    // Addition.
    {"v_add{,_nc}_{u,i}{16,32} {s,v}_add_nc_u64", COMPUTE(A + B)},
    {"v_sub{,_nc}_{u,i}{16,32} {s,v}_sub_nc_u64", COMPUTE(A - B)},
    {"v_subrev{,_nc}_u{16,32}", COMPUTE(B - A)},
    {"v_add3_u32", COMPUTE(A + B + C)},
    {"v_add_co_u32", COMPUTE(carrying(A + B, Flag)), WritesCarry},
    {"v_sub_co_u32", COMPUTE(carrying(A - B, Flag)), WritesCarry},
    {"v_subrev_co_u32", COMPUTE(carrying(B - A, Flag)), WritesCarry},
    {"v_addc_co_u32 v_add_co_ci_u32",
     COMPUTE(carrying(A + B + C, Flag)), WritesCarry, "u32 u32 u32 mask"},
    {"v_subb_co_u32 v_sub_co_ci_u32",
     COMPUTE(carrying(A - B - C, Flag)), WritesCarry, "u32 u32 u32 mask"},
    {"v_subbrev_co_u32 v_subrev_co_ci_u32",
     COMPUTE(carrying(B - A - C, Flag)), WritesCarry, "u32 u32 u32 mask"},
    {"s_add{,_co}_u32", COMPUTE(carrying(A + B, Flag))},
    {"s_sub{,_co}_u32", COMPUTE(carrying(A - B, Flag))},
    {"s_addc_u32 s_add_co_ci_u32", COMPUTE(carrying(A + B + Flag, Flag))},
    {"s_subb_u32 s_sub_co_ci_u32", COMPUTE(carrying(A - B - Flag, Flag))},
    {"s_add{,_co}_i32", COMPUTE(overflowing(A + B, Signed, Flag))},
    {"s_sub{,_co}_i32", COMPUTE(overflowing(A - B, Signed, Flag))},
    {"s_addk{,_co}_i32", COMPUTE(overflowing(A + B, Signed, Flag)), Accumulates, "i32 i16 i32"},
    {"s_abs_i32", COMPUTE(magnitude(A)), TestsResult},
    {"s_absdiff_i32", COMPUTE(magnitude(int32_t(A - B))), TestsResult},
    {"v_sad_u32", COMPUTE(magnitude(A - B) + C)},
    {"v_sad_u16", COMPUTE(distances(A, B, 16) + C), 0, "u32"},
    {"v_sad_u8", COMPUTE(distances(A, B, 8) + C), 0, "u32"},
    {"v_sad_hi_u8", COMPUTE((distances(A, B, 8) << 16) + C), 0, "u32"},
    {"v_msad_u8", COMPUTE(distances(A, B, 8, true) + C), 0, "u32"},
    {"v_lerp_u8", COMPUTE(byteAverages(A, B, C)), 0, "u32"},

    // Multiplication.
    {"s_mul_i32 v_mul_lo_u{16,32} v_mul_u32_u24 v_mul_i32_i24", COMPUTE(A * B)},
    {"{s,v}_mul_u64", COMPUTE(uint64_t(A) * uint64_t(B))},
    {"s_mulk_i32", COMPUTE(A * B), Accumulates, "i32 i16 i32"},
    {"{s,v}_mul_hi_{u,i}32 v_mul_hi_u32_u24 v_mul_hi_i32_i24", COMPUTE(A * B >> 32)},
    {"v_mad{,_legacy}_{u,i}16 v_mad_u32", COMPUTE(A * B + C)},
    {"v_mad_nc_u64_u32", COMPUTE(A * B + C), 0, "u64 u32 u32 u64"},
    {"v_mad_nc_i64_i32", COMPUTE(A * B + C), 0, "i64 i32 i32 i64"},
    {"v_mad_u32_u24", COMPUTE(A * B + C), 0, "u32 u24 u24 u32"},
    {"v_mad_i32_i24", COMPUTE(A * B + C), 0, "i32 i24 i24 i32"},
    {"v_mad_u32_u16", COMPUTE(A * B + C), 0, "u32 u16 u16 u32"},
    {"v_mad_i32_i16", COMPUTE(A * B + C), 0, "i32 i16 i16 i32"},
    {"v_mad{,_co}_u64_u32",
     COMPUTE(Flag = (A * B + C) >> 64 & 1, A * B + C), WritesCarry, "u64 u32 u32 u64"},
    {"v_mad{,_co}_i64_i32",
     COMPUTE(Flag = (A * B + C) >> 64 & 1, A * B + C), WritesCarry, "i64 i32 i32 i64"},
    {"v_dot4_u32_u8", COMPUTE(dot(A, B, {Unsigned, 8}) + C), 0, "u32"},
    {"v_dot4_i32_i8", COMPUTE(dot(A, B, {Signed, 8}) + C), 0, "i32"},
    {"v_dot4c_i32_i8", COMPUTE(dot(A, B, {Signed, 8}) + C), Accumulates, "i32"},
    {"v_dot2_u32_u16", COMPUTE(dot(A, B, {Unsigned, 16}) + C), 0, "u32"},
    {"v_dot2_i32_i16", COMPUTE(dot(A, B, {Signed, 16}) + C), 0, "i32"},
    {"v_dot2c_i32_i16", COMPUTE(dot(A, B, {Signed, 16}) + C), Accumulates, "i32"},
    {"v_dot8_u32_u4", COMPUTE(dot(A, B, {Unsigned, 4}) + C), 0, "u32"},
    {"v_dot8_i32_i4", COMPUTE(dot(A, B, {Signed, 4}) + C), 0, "i32"},
    {"v_dot8c_i32_i4", COMPUTE(dot(A, B, {Signed, 4}) + C), Accumulates, "i32"},
    {"v_dot4_i32_iu8", COMPUTE(mixedDot(A, B, 8, Form.SignedSources) + C), 0, "i32"},
    {"v_dot8_i32_iu4", COMPUTE(mixedDot(A, B, 4, Form.SignedSources) + C), 0, "i32"},

    // Order.
    {"{s,v}_min_{u,i}{16,32,64}", COMPUTE(Flag = A < B, std::min(A, B))},
    {"{s,v}_max_{u,i}{16,32,64}", COMPUTE(Flag = A > B, std::max(A, B))},
    {"v_min3_{u,i}{16,32}", COMPUTE(std::min({A, B, C}))},
    {"v_max3_{u,i}{16,32}", COMPUTE(std::max({A, B, C}))},
    {"v_med3_{u,i}{16,32}", COMPUTE(median(A, B, C))},
    {"v_add_min_u{16,32}", COMPUTE(std::min(Type{Unsigned, Bits}.saturate(A + B), C))},
    {"v_add_min_i{16,32}", COMPUTE(std::min(Type{Signed, Bits}.saturate(A + B), C))},
    {"v_add_max_u{16,32}", COMPUTE(std::max(Type{Unsigned, Bits}.saturate(A + B), C))},
    {"v_add_max_i{16,32}", COMPUTE(std::max(Type{Signed, Bits}.saturate(A + B), C))},
    {"v_minmax_{u,i}32", COMPUTE(std::max(std::min(A, B), C))},
    {"v_maxmin_{u,i}32", COMPUTE(std::min(std::max(A, B), C))},

    // Logic.
    {"{s,v}_and_b{16,32,64}", COMPUTE(A & B), TestsResult},
    {"{s,v}_or_b{16,32,64}", COMPUTE(A | B), TestsResult},
    {"{s,v}_xor_b{16,32,64}", COMPUTE(A ^ B), TestsResult},
    {"{s,v}_not_b{16,32,64}", COMPUTE(~A), TestsResult},
    {"{s,v}_xnor_b{32,64}", COMPUTE(~(A ^ B)), TestsResult},
    {"s_nand_b{32,64}", COMPUTE(~(A & B)), TestsResult},
    {"s_nor_b{32,64}", COMPUTE(~(A | B)), TestsResult},
    {"s_{andn2,and_not1}_b{32,64}", COMPUTE(A & ~B), TestsResult},
    {"s_{andn1,and_not0}_b{32,64}", COMPUTE(~A & B), TestsResult},
    {"s_{orn1,or_not0}_b{32,64}", COMPUTE(~A | B), TestsResult},
    {"s_{orn2,or_not1}_b{32,64}", COMPUTE(A | ~B), TestsResult},
    {"v_and_or_b32", COMPUTE((A & B) | C)},
    {"v_or3_b32", COMPUTE(A | B | C)},
    {"v_xor3_b32", COMPUTE(A ^ B ^ C)},
    {"v_xad_u32", COMPUTE((A ^ B) + C)},
    {"v_bfi_b32", COMPUTE((A & B) | (~A & C))},
    {"v_bitop3_b{16,32} v_bitop2_b32", COMPUTE(truthTable(Form.TruthTable, A, B, C))},

    // Shifts. A count is taken modulo the width.
    {"s_lshl_b{32,64}", COMPUTE(A << (B & (Bits - 1))), TestsResult},
    {"s_lshr_b{32,64} s_ashr_i{32,64}", COMPUTE(A >> (B & (Bits - 1))), TestsResult},
    {"v_lshlrev_b{16,32,64}", COMPUTE(B << (A & (Bits - 1)))},
    {"v_lshrrev_b{16,32,64} v_ashrrev_i{16,32,64}", COMPUTE(B >> (A & (Bits - 1)))},
    {"v_lshl_or_b32", COMPUTE(A << (B & 31) | C)},
    {"v_lshl_add_u32", COMPUTE((A << (B & 31)) + C)},
    {"v_lshl_add_u64", COMPUTE((A << (B & 7)) + C)},
    {"v_add_lshl_u32", COMPUTE((A + B) << (C & 31))},
    {"s_lshl1_add_u32", COMPUTE(carrying((A << 1) + B, Flag))},
    {"s_lshl2_add_u32", COMPUTE(carrying((A << 2) + B, Flag))},
    {"s_lshl3_add_u32", COMPUTE(carrying((A << 3) + B, Flag))},
    {"s_lshl4_add_u32", COMPUTE(carrying((A << 4) + B, Flag))},
    {"v_alignbit_b32", COMPUTE((A << 32 | B) >> (C & 31))},
    {"v_alignbyte_b32", COMPUTE((A << 32 | B) >> (C & 3) * 8)},

    // Bit fields.
    {"v_bfe_u32", COMPUTE(field(A, B & 31, C & 31, Unsigned))},
    {"v_bfe_i32", COMPUTE(field(A, B & 31, C & 31, Signed))},
    {"s_bfe_u{32,64}", COMPUTE(field(A, B & (Bits - 1), B >> 16 & 127, Unsigned)), TestsResult},
    {"s_bfe_i{32,64}", COMPUTE(field(A, B & (Bits - 1), B >> 16 & 127, Signed)), TestsResult},
    {"{s,v}_bfm_b{32,64}", COMPUTE(ones(A & (Bits - 1)) << (B & (Bits - 1)))},
    {"s_bitset0_b{32,64}", COMPUTE(B & ~(Number(1) << (A & (Bits - 1)))), Accumulates},
    {"s_bitset1_b{32,64}", COMPUTE(B | Number(1) << (A & (Bits - 1))), Accumulates},
    {"s_bitcmp0_b{32,64}", COMPUTE(Flag = !testBit(A, B & (Bits - 1))), NoDestination},
    {"s_bitcmp1_b{32,64}", COMPUTE(Flag = testBit(A, B & (Bits - 1))), NoDestination},
    {"s_brev_b{32,64} v_bfrev_b32", COMPUTE(reverseBits(uint64_t(A)) >> (64 - Bits))},

    // Counting.
    {"s_bcnt1_i32_b{32,64} v_bcnt_u32_b32", COMPUTE(popcount(uint64_t(A)) + B), TestsResult},
    {"s_bcnt0_i32_b{32,64}", COMPUTE(Bits - popcount(uint64_t(A))), TestsResult},
    {"s_ff1_i32_b{32,64} {s,v}_ctz_i32_b{32,64} v_ffbl_b32", COMPUTE(firstOne(A))},
    {"s_ff0_i32_b{32,64}", COMPUTE(firstOne(~A & ones(Bits)))},
    {"s_flbit_i32_b{32,64} {s,v}_clz_i32_u{32,64} v_ffbh_u32", COMPUTE(leadingZeros(A, Bits))},
    {"s_flbit_i32{,_i64} {s,v}_cls_i32{,_i64} v_ffbh_i32",
     COMPUTE(leadingZeros(A < 0 ? ~A : A, Bits))},
    {"v_mbcnt_lo_u32_b32", COMPUTE(countBelow(A, 0, Lane) + B)},
    {"v_mbcnt_hi_u32_b32", COMPUTE(countBelow(A, 32, Lane) + B)},

    // Bytes and halves.
    {"v_perm_b32", COMPUTE(permuteBytes(A << 32 | B, C))},
    {"s_pack_ll_b32_b16", COMPUTE(pack(A, B)), 0, "b32"},
    {"s_pack_lh_b32_b16", COMPUTE(pack(A, B >> 16)), 0, "b32"},
    {"s_pack_hl_b32_b16", COMPUTE(pack(A >> 16, B)), 0, "b32"},
    {"s_pack_hh_b32_b16", COMPUTE(pack(A >> 16, B >> 16)), 0, "b32"},
    {"v_cvt_pk_i16_i32", COMPUTE(packSaturated(A, B, {Signed, 16})), 0, "b32 i32"},
    {"v_cvt_pk_u16_u32", COMPUTE(packSaturated(A, B, {Unsigned, 16})), 0, "b32 u32"},
    {"v_sat_pk_u8_i16", COMPUTE(saturatedBytes(int16_t(A), int16_t(A >> 16), Unsigned)), 0, "b16 b32"},
    {"v_ashr_pk_i8_i32", COMPUTE(saturatedBytes(A >> (C & 31), B >> (C & 31), Signed)), 0, "b16 i32"},
    {"v_ashr_pk_u8_i32", COMPUTE(saturatedBytes(A >> (C & 31), B >> (C & 31), Unsigned)), 0, "b16 i32"},
};
// clang-format on

} // namespace

ArrayRef<Row> integerRows() { return IntegerRows; }

} // namespace wavefold::executor

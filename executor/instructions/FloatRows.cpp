// Floating-point instructions. Rows compute in double, and the result is rounded to its type.
#include "executor/instructions/Operations.h"

#include <cmath>

using namespace llvm;

namespace wavefold::executor {
namespace {

constexpr double Turn = 6.283185307179586476925;
constexpr Type Half = {Type::Float, 16};

/// Going through double would round a float twice.
double fusedMultiplyAdd(double X, double Y, double Z, unsigned Bits) {
  return Bits == 32 ? std::fmaf(X, Y, Z) : std::fma(X, Y, Z);
}

double multiplyThenAdd(double X, double Y, double Z, unsigned Bits) {
  Type Product = {Type::Float, Bits};
  return Product.toReal(Product.fromReal(X * Y)) + Z;
}

unsigned fractionBits(unsigned Bits) { return Bits == 16 ? 10 : Bits == 32 ? 23 : 52; }
bool isSignalling(double X, Number Raw, unsigned Bits) {
  return std::isnan(X) && !(uint64_t(Raw) >> (fractionBits(Bits) - 1) & 1);
}

double least(double X, double Y) {
  return X < Y || std::isnan(Y) || (X == Y && std::signbit(X)) ? X : Y;
}
double greatest(double X, double Y) { return -least(-X, -Y); }
double minimum(double X, double Y) { return std::isunordered(X, Y) ? NAN : least(X, Y); }
double maximum(double X, double Y) { return -minimum(-X, -Y); }

/// Before GFX12, a minimum or maximum passes over a quiet NaN, but not over a signalling one.
template <auto Pick> double strictly(const Inputs &In) {
  return isSignalling(In.X, In.A, In.Bits) || isSignalling(In.Y, In.B, In.Bits) ? NAN
                                                                                : Pick(In.X, In.Y);
}
template <auto First, auto Second> double strictly(const Inputs &In) {
  return isSignalling(In.Z, In.C, In.Bits) ? NAN : Second(strictly<First>(In), In.Z);
}

double median(double X, double Y, double Z, double IfAnyIsNaN) {
  return std::isunordered(X, Y) || std::isnan(Z) ? IfAnyIsNaN
                                                 : greatest(least(X, Y), least(greatest(X, Y), Z));
}

/// Whole turns go first, so that the zeros are exact.
double sineOfTurns(double X) {
  double Rest = X == 0 ? X : X - std::nearbyint(X);
  return std::sin((std::fabs(Rest) > 0.25 ? std::copysign(0.5, Rest) - Rest : Rest) * Turn);
}

/// Never 1, although that may be nearest.
double fraction(double X, unsigned Bits) {
  return minimum(X - std::floor(X), 1 - (Bits == 16 ? 0x1p-11 : Bits == 32 ? 0x1p-24 : 0x1p-53));
}

Number toInteger(double X, Type Result) {
  return std::isnan(X) ? 0 : Result.saturate(std::fmin(std::fmax(X, -0x1p64), 0x1p64));
}

int exponentOf(double X) { return X == 0 || !std::isfinite(X) ? 0 : std::ilogb(X) + 1; }

/// The bit of a v_cmp_class mask that describes X.
unsigned classOf(double X, Number Raw, unsigned Bits) {
  unsigned Fraction = fractionBits(Bits);
  if (std::isnan(X))
    return !isSignalling(X, Raw, Bits);
  bool Subnormal = (Raw & ((Number(1) << (Bits - 1)) - 1)) >> Fraction == 0;
  unsigned Rank = X == 0 ? 0 : Subnormal ? 1 : std::isinf(X) ? 3 : 2;
  return std::signbit(X) ? 5 - Rank : 6 + Rank;
}

uint64_t halfTowardsZero(double X) {
  uint64_t Nearest = Half.fromReal(X);
  return Nearest - (std::fabs(Half.toReal(Nearest)) > std::fabs(X));
}
// clang-format would take A * B for a declaration.
// clang-format off
const Row FloatRows[] = {
    {"{s,v}_add_f{16,32,64}", COMPUTE(X + Y)},
    {"{s,v}_sub_f{16,32}", COMPUTE(X - Y)},
    {"v_subrev_f{16,32}", COMPUTE(Y - X)},
    {"{s,v}_mul_f{16,32,64}", COMPUTE(X * Y)},
    {"v_mul_{legacy,dx9_zero}_f32", COMPUTE(X == 0 || Y == 0 ? 0 : X * Y)},
    {"v_fma{,_legacy}_f16 v_fma_f{32,64} {s,v}_fma{ak,mk}_f{16,32,64}",
     COMPUTE(fusedMultiplyAdd(X, Y, Z, Bits))},
    {"{s,v}_fmac_f{16,32,64}", COMPUTE(fusedMultiplyAdd(X, Y, Z, Bits)), Accumulates},
    {"v_mad{,_legacy}_f16 v_mad_f32 v_mad{ak,mk}_f{16,32}",
     COMPUTE(multiplyThenAdd(X, Y, Z, Bits))},
    {"v_mac_f{16,32}", COMPUTE(multiplyThenAdd(X, Y, Z, Bits)), Accumulates},
    {"v_{fma,mad}_mix_f32", COMPUTE(std::fmaf(X, Y, Z))},
    {"v_{fma,mad}_mix{lo,hi}_f16", COMPUTE(std::fmaf(X, Y, Z)), 0, "f16 f32"},

    {"{s,v}_min_f{16,32,64}", COMPUTE(strictly<least>(In))},
    {"{s,v}_max_f{16,32,64}", COMPUTE(strictly<greatest>(In))},
    {"{s,v}_min_num_f{16,32,64}", COMPUTE(least(X, Y))},
    {"{s,v}_max_num_f{16,32,64}", COMPUTE(greatest(X, Y))},
    {"{s,v}_minimum_f{16,32,64}", COMPUTE(minimum(X, Y))},
    {"{s,v}_maximum_f{16,32,64}", COMPUTE(maximum(X, Y))},
    {"v_minimum3_f{16,32}", COMPUTE(minimum(minimum(X, Y), Z))},
    {"v_maximum3_f{16,32}", COMPUTE(maximum(maximum(X, Y), Z))},
    {"v_minimummaximum_f{16,32}", COMPUTE(maximum(minimum(X, Y), Z))},
    {"v_maximumminimum_f{16,32}", COMPUTE(minimum(maximum(X, Y), Z))},
    {"v_min3_f{16,32}", COMPUTE(strictly<least, least>(In))},
    {"v_max3_f{16,32}", COMPUTE(strictly<greatest, greatest>(In))},
    {"v_med3_f{16,32}", COMPUTE(median(X, Y, Z, strictly<least, least>(In)))},
    {"v_minmax_f{16,32}", COMPUTE(strictly<least, greatest>(In))},
    {"v_maxmin_f{16,32}", COMPUTE(strictly<greatest, least>(In))},
    {"v_min3_num_f{16,32}", COMPUTE(least(least(X, Y), Z))},
    {"v_max3_num_f{16,32}", COMPUTE(greatest(greatest(X, Y), Z))},
    {"v_med3_num_f{16,32}", COMPUTE(median(X, Y, Z, least(least(X, Y), Z)))},
    {"v_minmax_num_f{16,32}", COMPUTE(greatest(least(X, Y), Z))},
    {"v_maxmin_num_f{16,32}", COMPUTE(least(greatest(X, Y), Z))},
    {"v_cmp{,x}_class_f16", COMPUTE(Flag = B >> classOf(X, A, 16) & 1), 0, "mask f16 b32"},
    {"v_cmp{,x}_class_f32", COMPUTE(Flag = B >> classOf(X, A, 32) & 1), 0, "mask f32 b32"},
    {"v_cmp{,x}_class_f64", COMPUTE(Flag = B >> classOf(X, A, 64) & 1), 0, "mask f64 b32"},

    {"{s,v}_floor_f{16,32,64}", COMPUTE(std::floor(X))},
    {"{s,v}_ceil_f{16,32,64}", COMPUTE(std::ceil(X))},
    {"{s,v}_trunc_f{16,32,64}", COMPUTE(std::trunc(X))},
    {"{s,v}_rndne_f{16,32,64}", COMPUTE(std::nearbyint(X))},
    {"v_fract_f{16,32,64}", COMPUTE(fraction(X, Bits))},
    {"v_ldexp_f16", COMPUTE(std::ldexp(X, int(B))), 0, "f16 f16 i16"},
    {"v_ldexp_f32", COMPUTE(std::ldexp(X, int(B))), 0, "f32 f32 i32"},
    {"v_ldexp_f64", COMPUTE(std::ldexp(X, int(B))), 0, "f64 f64 i32"},
    {"v_frexp_mant_f{16,32,64}", COMPUTE(std::ldexp(X, -exponentOf(X)))},
    {"v_frexp_exp_i32_f{32,64} v_frexp_exp_i16_f16", COMPUTE(exponentOf(X))},

    // The hardware approximates these; the host's result is at least as close.
    {"v{,_s}_rcp_f{16,32,64} v_rcp_iflag_f32", COMPUTE(1 / X)},
    {"v{,_s}_rsq_f{16,32,64}", COMPUTE(1 / std::sqrt(X))},
    {"v{,_s}_sqrt_f{16,32,64}", COMPUTE(std::sqrt(X))},
    {"v{,_s}_exp_f{16,32}", COMPUTE(std::exp2(X))},
    {"v{,_s}_log_f{16,32}", COMPUTE(std::log2(X))},
    {"v_tanh_f{16,32}", COMPUTE(std::tanh(X))},
    {"v_sin_f{16,32}", COMPUTE(sineOfTurns(X))},
    {"v_cos_f{16,32}", COMPUTE(sineOfTurns(0.25 - std::fabs(X - std::nearbyint(X))))},

    // These occur only together, in a correctly rounded division. The last step gives that
    // quotient, so the scaling that keeps the steps before it in range is left out.
    {"v_div_scale_f{32,64}", COMPUTE(Flag = false, X), WritesCarry},
    {"v_div_fmas_f{32,64}", COMPUTE(fusedMultiplyAdd(X, Y, Z, Bits))},
    {"v_div_fixup{,_legacy}_f{16,32,64}", COMPUTE(Z / Y)},

    {"{s,v}_cvt_f{16,32,64}_f{16,32,64}", COMPUTE(X)},
    {"s_cvt_hi_f32_f16", COMPUTE(Half.toReal(A >> 16)), 0, "f32 b32"},
    {"{s,v}_cvt_f{16,32,64}_{u,i}{16,32}", COMPUTE(double(A))},
    {"{s,v}_cvt_i32_f{32,64}", COMPUTE(toInteger(X, {Type::Signed, 32}))},
    {"{s,v}_cvt_u32_f{32,64}", COMPUTE(toInteger(X, {Type::Unsigned, 32}))},
    {"v_cvt_{flr,floor}_i32_f32", COMPUTE(toInteger(std::floor(X), {Type::Signed, 32}))},
    {"v_cvt_{rpi,nearest}_i32_f32", COMPUTE(toInteger(std::floor(X + 0.5), {Type::Signed, 32}))},
    {"v_cvt_off_f32_i4", COMPUTE(double(A) / 16)},
    {"v_cvt_i16_f16", COMPUTE(toInteger(X, {Type::Signed, 16}))},
    {"v_cvt_u16_f16", COMPUTE(toInteger(X, {Type::Unsigned, 16}))},
    {"v_cvt_pk_i16_f32", COMPUTE(toInteger(Y, {Type::Signed, 16}) * 65536 | uint16_t(toInteger(X, {Type::Signed, 16}))), 0, "b32 f32"},
    {"v_cvt_pk_u16_f32", COMPUTE(toInteger(Y, {Type::Unsigned, 16}) << 16 | toInteger(X, {Type::Unsigned, 16})), 0, "b32 f32"},
    {"v_cvt_f32_ubyte0", COMPUTE(double(A & 0xff)), 0, "f32 b32"},
    {"v_cvt_f32_ubyte1", COMPUTE(double(A >> 8 & 0xff)), 0, "f32 b32"},
    {"v_cvt_f32_ubyte2", COMPUTE(double(A >> 16 & 0xff)), 0, "f32 b32"},
    {"v_cvt_f32_ubyte3", COMPUTE(double(A >> 24)), 0, "f32 b32"},
    {"v_pack_b32_f16", COMPUTE(Half.fromReal(Y) << 16 | Half.fromReal(X))},
    {"v_cvt_pk_f16_f32", COMPUTE(Half.fromReal(Y) << 16 | Half.fromReal(X)), 0, "b32 f32"},
    {"{s,v}_cvt_{pkrtz,pk_rtz}_f16_f32",
     COMPUTE(halfTowardsZero(Y) << 16 | halfTowardsZero(X)), 0, "b32 f32"},
};
// clang-format on

} // namespace

ArrayRef<Row> floatRows() { return FloatRows; }

} // namespace wavefold::executor

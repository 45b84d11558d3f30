// bfloat16, 8-bit and 4-bit floats, and pairs of halves that an instruction treats as one source.
#include "executor/instructions/Operations.h"

#include "llvm/ADT/APFloat.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

template <double (*ToReal)(uint16_t)> double dotOfPairs(uint32_t A, uint32_t B) {
  return ToReal(A) * ToReal(B) + ToReal(A >> 16) * ToReal(B >> 16);
}

template <auto ToReal, auto FromReal> uint32_t sumOfPairs(uint32_t A, uint32_t B) {
  return uint32_t(FromReal(ToReal(A >> 16) + ToReal(B >> 16))) << 16 |
         FromReal(ToReal(A) + ToReal(B));
}

using Format = const fltSemantics &;
Format fp8(Variant Form) {
  return Form.FiniteFloat8 ? APFloat::Float8E4M3FNUZ() : APFloat::Float8E4M3FN();
}
Format bf8(Variant Form) {
  return Form.FiniteFloat8 ? APFloat::Float8E5M2FNUZ() : APFloat::Float8E5M2();
}

double byteToReal(Format Kind, uint8_t Raw) {
  APFloat Value(Kind, APInt(8, Raw));
  return Value.isNaN() ? NAN : Value.convertToDouble();
}

unsigned realToByte(Format Kind, double Real) {
  APFloat Value(Real);
  bool Inexact = false;
  Value.convert(Kind, APFloat::rmNearestTiesToEven, &Inexact);
  return Value.bitcastToAPInt().getZExtValue();
}

uint32_t realToSingle(double Real) { return Type{Type::Float, 32}.fromReal(Real); }

uint64_t widenPair(Format Kind, uint16_t Raw) {
  return uint64_t(realToSingle(byteToReal(Kind, Raw >> 8))) << 32 |
         realToSingle(byteToReal(Kind, Raw));
}

/// Of the scale, only the exponent counts.
double nibbleToReal(unsigned Raw, uint32_t Scale) {
  unsigned Exponent = Scale >> 23 & 255;
  double Value = APFloat(APFloat::Float4E2M1FN(), APInt(4, Raw & 15)).convertToDouble();
  return Exponent == 255 ? NAN : std::ldexp(Value, int(Exponent) - 127);
}

template <unsigned Bits, class Encode>
uint64_t widenNibbles(uint8_t Raw, uint32_t Scale, Encode FromReal) {
  return uint64_t(FromReal(nibbleToReal(Raw >> 4, Scale))) << Bits |
         FromReal(nibbleToReal(Raw, Scale));
}

unsigned narrowPair(Format Kind, double Low, double High) {
  return realToByte(Kind, High) << 8 | realToByte(Kind, Low);
}

double dotOfBytes(Format Left, Format Right, uint32_t A, uint32_t B) {
  double Sum = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8)
    Sum += byteToReal(Left, A >> Shift) * byteToReal(Right, B >> Shift);
  return Sum;
}

// clang-format off
const Row SmallFloatRows[] = {
    {"v_cvt_f32_bf16", COMPUTE(bfloatToReal(A)), 0, "f32 b16"},
    {"v_cvt_pk_bf16_f32", COMPUTE(uint32_t(realToBfloat(Y)) << 16 | realToBfloat(X)), 0, "b32 f32"},

    {"v_dot2_f32_f16", COMPUTE(dotOfPairs<halfToReal>(A, B) + Z), 0, "f32 b32 b32 f32"},
    {"v_dot2{c,acc}_f32_f16",
     COMPUTE(dotOfPairs<halfToReal>(A, B) + Z), Accumulates, "f32 b32 b32 f32"},
    {"v_dot2_f16_f16", COMPUTE(dotOfPairs<halfToReal>(A, B) + Z), 0, "f16 b32 b32 f16"},
    {"v_dot2_f32_bf16", COMPUTE(dotOfPairs<bfloatToReal>(A, B) + Z), 0, "f32 b32 b32 f32"},
    {"v_dot2{c,acc}_f32_bf16",
     COMPUTE(dotOfPairs<bfloatToReal>(A, B) + Z), Accumulates, "f32 b32 b32 f32"},
    {"v_dot2_bf16_bf16",
     COMPUTE(realToBfloat(dotOfPairs<bfloatToReal>(A, B) + bfloatToReal(C))), 0, "b16 b32 b32 b16"},
    {"atomic_pk_add_f16", COMPUTE(sumOfPairs<halfToReal, realToHalf>(A, B)), 0, "b32"},
    {"atomic_pk_add_bf16", COMPUTE(sumOfPairs<bfloatToReal, realToBfloat>(A, B)), 0, "b32"},

    {"v_cvt_f32_fp8", COMPUTE(byteToReal(fp8(Form), A)), 0, "f32 b8"},
    {"v_cvt_f32_bf8", COMPUTE(byteToReal(bf8(Form), A)), 0, "f32 b8"},
    {"v_cvt_pk_f32_fp8", COMPUTE(widenPair(fp8(Form), A)), 0, "b64 b16"},
    {"v_cvt_pk_f32_bf8", COMPUTE(widenPair(bf8(Form), A)), 0, "b64 b16"},
    {"v_cvt_pk_fp8_f32", COMPUTE(narrowPair(fp8(Form), X, Y)), 0, "b16 f32"},
    {"v_cvt_pk_bf8_f32", COMPUTE(narrowPair(bf8(Form), X, Y)), 0, "b16 f32"},
    {"v_cvt_scalef32_pk_f32_fp4", COMPUTE(widenNibbles<32>(A, B, realToSingle)), 0, "b64 b8 b32"},
    {"v_cvt_scalef32_pk_f16_fp4", COMPUTE(widenNibbles<16>(A, B, realToHalf)), 0, "b32 b8 b32"},
    {"v_cvt_scalef32_pk_bf16_fp4", COMPUTE(widenNibbles<16>(A, B, realToBfloat)), 0, "b32 b8 b32"},
    {"v_dot4_f32_fp8_fp8",
     COMPUTE(dotOfBytes(fp8(Form), fp8(Form), A, B) + Z), 0, "f32 b32 b32 f32"},
    {"v_dot4_f32_fp8_bf8",
     COMPUTE(dotOfBytes(fp8(Form), bf8(Form), A, B) + Z), 0, "f32 b32 b32 f32"},
    {"v_dot4_f32_bf8_fp8",
     COMPUTE(dotOfBytes(bf8(Form), fp8(Form), A, B) + Z), 0, "f32 b32 b32 f32"},
    {"v_dot4_f32_bf8_bf8",
     COMPUTE(dotOfBytes(bf8(Form), bf8(Form), A, B) + Z), 0, "f32 b32 b32 f32"},
};
// clang-format on

} // namespace

ArrayRef<Row> smallFloatRows() { return SmallFloatRows; }

} // namespace wavefold::executor

#include "backend-passes/formats/Decoders.h"

#include "lowering/Compat.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include <cmath>

using namespace llvm;

namespace wavefold {

struct Decoder {
  StringLiteral Description;
  /// Lists the numbers that may fit the table.
  void (*Guess)(Decoding Start, const Function &F, const Target &GPU,
                SmallVectorImpl<Decoding> &Found);
  /// What the written code gives for a code. Null if that is the table by construction.
  double (*Model)(const Decoding &With, uint32_t Code);
  /// For two codes, or if Codes is 4, for two or four: a vector of halves or floats for each two.
  SmallVector<Value *, 2> (*Write)(const Decoding &With, CodeWriter &Writer,
                                   ArrayRef<CodeField> Codes);
  unsigned Codes = 2;
};

namespace {

constexpr auto ToNearest = APFloat::rmNearestTiesToEven;

double realOf(const fltSemantics &Format, uint32_t Bits) {
  APFloat Real(Format, APInt(APFloat::getSizeInBits(Format), Bits));
  bool IsRounded;
  Real.convert(APFloat::IEEEdouble(), ToNearest, &IsRounded);
  return Real.convertToDouble();
}

std::optional<uint32_t> exactBitsOf(double Number, const fltSemantics &Format) {
  APFloat Real(Number);
  bool IsRounded;
  if (Real.isNaN() || Real.convert(Format, ToNearest, &IsRounded) != APFloat::opOK)
    return std::nullopt;
  return Real.bitcastToAPInt().getZExtValue();
}

double entryOf(const Decoding &With, uint32_t Code) {
  return realOf(With.Format->getFltSemantics(), (*With.Table)[Code]);
}

Value *plus(CodeWriter &Writer, Value *Pair, double Number) {
  return Number == 0 ? Pair : Writer.CreateFAdd(Pair, ConstantFP::get(Pair->getType(), Number));
}

// Integers with a zero point, signed or not.

void guessIntegers(Decoding Start, const Function &, const Target &,
                   SmallVectorImpl<Decoding> &Found) {
  for (uint32_t Flip : {0u, 1u << (Start.width() - 1)}) {
    Start.Flip = Flip;
    Start.Bias = entryOf(Start, Flip);
    // Then every sum below is exact, in a half too.
    if (std::abs(Start.Bias) <= 512 && std::floor(Start.Bias) == Start.Bias)
      Found.push_back(Start);
  }
}

double modelInteger(const Decoding &With, uint32_t Code) { return (Code ^ With.Flip) + With.Bias; }

/// In the half 1024, the last bit of the mantissa counts 1.
SmallVector<Value *, 2> writeInMantissa(const Decoding &With, CodeWriter &Writer,
                                        ArrayRef<CodeField> Codes) {
  constexpr uint32_t BitsOf1024 = 0x6400, MantissaBits = 10;
  unsigned Above = 0;
  Value *Word;
  if (CodeWriter::areHalvesOfWord(Codes[0], Codes[1]) && Writer.Width < 8) {
    // A smaller constant serves a code further up, which saves a shift.
    if (Codes[0].offset() % 8 + Writer.Width <= MantissaBits)
      Above = Codes[0].offset() % 8;
    uint32_t Mask = maskTrailingOnes<uint32_t>(Writer.Width) << Above;
    uint32_t Constant = (BitsOf1024 - (Above << MantissaBits)) | Writer.Flip << Above;
    Word =
        Writer.CreateAnd(Writer.shifted(Codes[0], int(Codes[0].offset() - Above)), Mask * EachHalf);
    Word = Writer.CreateXor(Word, Constant * EachHalf);
  } else if (CodeWriter::Place Low = Writer.byteOf(Codes[0]), High = Writer.byteOf(Codes[1]);
             Low.Word == High.Word) {
    Word = Writer.perm(Writer.getInt32((BitsOf1024 >> 8) * EachByte), Low.Word,
                       Low.Byte | High.Byte << 16 | 4 * EachHalf << 8);
  } else {
    Word = Writer.CreateOr(Writer.perm(High.Word, Low.Word,
                                       Low.Byte | (4 + High.Byte) << 16 | ZeroByte * EachHalf << 8),
                           BitsOf1024 * EachHalf);
  }
  return {plus(Writer, Writer.asPair(Writer.getHalfTy(), Word), With.Bias - (1024 >> Above))};
}

/// v_cvt_f32_ubyteN
SmallVector<Value *, 2> writeByteConversion(const Decoding &With, CodeWriter &Writer,
                                            ArrayRef<CodeField> Codes) {
  auto Convert = [&](const CodeField &Code) {
    auto [Word, Byte] = Writer.byteOf(Code);
    if (Writer.Width < 8 || Writer.Flip)
      Word = Writer.opaque(Word);
    if (Byte)
      Word = Writer.CreateLShr(Word, uint64_t(8) * Byte);
    return Writer.CreateUIToFP(Writer.CreateAnd(Word, 255), Writer.getFloatTy());
  };
  Value *Low = Convert(Codes[0]);
  return {plus(Writer, Writer.pairOf(Low, Convert(Codes[1])), With.Bias)};
}

// A sign, an exponent and a mantissa. In a half's fields they are a number that is too small by a power of two.

constexpr unsigned HalfExponentBits = 5;

uint32_t halfWithFieldsOf(const Decoding &With, uint32_t Code) {
  uint32_t AtTop = Code << (16 - With.width());
  return (AtTop & 0x8000) | (AtTop & 0x7fff) >> (HalfExponentBits - With.ExponentBits);
}

void guessSmallFloats(Decoding Start, const Function &F, const Target &,
                      SmallVectorImpl<Decoding> &Found) {
  if (F.getDenormalMode(APFloat::IEEEhalf()) != DenormalMode::getIEEE())
    return;
  // Some tables have no -0.
  Start.Bias = (*Start.Table)[Start.Table->size() / 2] ? -0.0 : 0.0;
  for (unsigned Bits = 1; Bits <= HalfExponentBits && Bits < Start.width(); ++Bits) {
    Start.ExponentBits = Bits;
    Start.Scale = entryOf(Start, 1) / realOf(APFloat::IEEEhalf(), halfWithFieldsOf(Start, 1));
    if (exactBitsOf(Start.Scale, APFloat::IEEEhalf()))
      Found.push_back(Start);
  }
}

double modelSmallFloat(const Decoding &With, uint32_t Code) {
  double Result =
      realOf(APFloat::IEEEhalf(), halfWithFieldsOf(With, Code)) * With.Scale + With.Bias;
  return exactBitsOf(Result, APFloat::IEEEhalf()) ? Result : NAN;
}

SmallVector<Value *, 2> writeSmallFloat(const Decoding &With, CodeWriter &Writer,
                                        ArrayRef<CodeField> Codes) {
  Value *Word;
  if (CodeWriter::areHalvesOfWord(Codes[0], Codes[1])) {
    Word = Writer.shifted(Codes[0], int(Codes[0].offset() + Writer.Width) - 16);
  } else {
    CodeWriter::Place Low = Writer.byteOf(Codes[0], true), High = Writer.byteOf(Codes[1], true);
    Word = Writer.perm(High.Word, Low.Word,
                       Low.Byte << 8 | (4 + High.Byte) << 24 | ZeroByte * EachHalf);
  }
  if (unsigned Shift = HalfExponentBits - With.ExponentBits)
    Word = Writer.CreateBitCast(Writer.CreateAShr(Writer.asPair(Writer.getInt16Ty(), Word), Shift),
                                Writer.getInt32Ty());
  Word = Writer.CreateAnd(Writer.opaque(Word),
                          halfWithFieldsOf(With, With.Table->size() - 1) * EachHalf);
  Value *Pair = Writer.asPair(Writer.getHalfTy(), Word);
  if (With.Scale == 1 && std::signbit(With.Bias))
    return {Pair};
  Value *Scale = ConstantFP::get(Pair->getType(), With.Scale);
  Pair = std::signbit(With.Bias)
             ? Writer.CreateFMul(Pair, Scale)
             : Writer.CreateIntrinsic(Intrinsic::fma, Pair->getType(),
                                      {Pair, Scale, ConstantFP::getZero(Pair->getType())});
  // Or LLVM would split the product, or fuse it with a sum of the user's.
  return {Writer.asPair(Writer.getHalfTy(),
                        Writer.opaque(Writer.CreateBitCast(Pair, Writer.getInt32Ty())))};
}

// The GPU's own 8-bit and 4-bit floats.

void guessNative(Decoding Start, const Function &, const Target &GPU,
                 SmallVectorImpl<Decoding> &Found) {
  if (!GPU.convertsFp8() || Start.width() != 8)
    return;
  for (unsigned Bits : {4, 5}) {
    Start.ExponentBits = Bits;
    Start.Native = GPU.hasFp8WithoutNegativeZero()
                       ? (Bits == 4 ? &APFloat::Float8E4M3FNUZ() : &APFloat::Float8E5M2FNUZ())
                       : (Bits == 4 ? &APFloat::Float8E4M3FN() : &APFloat::Float8E5M2());
    Found.push_back(Start);
  }
}

double modelNative(const Decoding &With, uint32_t Code) { return realOf(*With.Native, Code); }

SmallVector<Value *, 2> writeNative(const Decoding &With, CodeWriter &Writer,
                                    ArrayRef<CodeField> Codes) {
  CodeWriter::Place Low = Writer.byteOf(Codes[0]), High = Writer.byteOf(Codes[1]);
  if (Low.Word != High.Word || Low.Byte % 2 || High.Byte != Low.Byte + 1)
    Low = {Writer.perm(High.Word, Low.Word, Low.Byte | (4 + High.Byte) << 8), 0};
  return {Writer.CreateIntrinsic(FixedVectorType::get(Writer.getFloatTy(), 2),
                                 With.ExponentBits == 4 ? Intrinsic::amdgcn_cvt_pk_f32_fp8
                                                        : Intrinsic::amdgcn_cvt_pk_f32_bf8,
                                 {Low.Word, Writer.getInt1(Low.Byte)})};
}

void guessNativeNibbles(Decoding Start, const Function &, const Target &GPU,
                        SmallVectorImpl<Decoding> &Found) {
  Start.Native = &APFloat::Float4E2M1FN();
  if (GPU.convertsFp4() && Start.width() == 4)
    Found.push_back(Start);
}

/// The instruction takes both codes from one byte.
SmallVector<Value *, 2> writeNativeNibbles(const Decoding &With, CodeWriter &Writer,
                                           ArrayRef<CodeField> Codes) {
  int Shift = Codes[0].offset() % 8, Byte = Codes[0].offset() / 8;
  Value *Word = Writer.shifted(Codes[0], Shift);
  if (Value *High = Writer.shifted(Codes[1], int(Codes[1].offset()) - 8 * Byte - 4); High != Word)
    Word = Writer.CreateOr(Writer.CreateAnd(Word, 0x0f * EachByte),
                           Writer.CreateAnd(High, 0xf0 * EachByte));
  return {Writer.CreateIntrinsic(
      FixedVectorType::get(With.Format, 2), compat::fp4Conversion(*With.Format),
      {Word, ConstantFP::get(Writer.getFloatTy(), 1), Writer.getInt32(Byte)})};
}

// Any table of up to 16 entries. A permute looks up one byte of the result for four codes.

void guessLookUp(Decoding Start, const Function &, const Target &,
                 SmallVectorImpl<Decoding> &Found) {
  if (Start.width() <= 4)
    Found.push_back(std::move(Start));
}

/// Byte \p Plane of the four entries from \p First on.
uint32_t planeOf(const ValueTable &Table, unsigned Plane, unsigned First) {
  uint32_t Word = 0;
  for (unsigned Index = 0; Index < 4; ++Index)
    Word |= (Table[(First + Index) % Table.size()] >> 8 * Plane & 255) << 8 * Index;
  return Word;
}

bool isZeroPlane(const ValueTable &Table, unsigned Plane) {
  return none_of(Table, [&](uint32_t Entry) { return Entry >> 8 * Plane & 255; });
}

/// A word that holds the codes, and their bytes in it.
std::pair<Value *, SmallVector<uint32_t, 4>> gatherCodes(CodeWriter &Writer,
                                                         ArrayRef<CodeField> Codes) {
  auto Places =
      to_vector(map_range(Codes, [&](const CodeField &Code) { return Writer.byteOf(Code); }));
  SmallSetVector<Value *, 4> Words;
  SmallVector<uint32_t, 4> Bytes;
  for (auto [Word, Byte] : Places)
    Words.insert(Word), Bytes.push_back(Byte);
  if (Words.size() == 1)
    return {Words[0], Bytes};
  Value *All = Words[0];
  for (Value *Next : drop_begin(Words)) {
    uint32_t Selector = 0;
    for (auto [Index, Place] : enumerate(Places))
      Selector |= (Place.Word == Next ? 4 + Place.Byte
                   : All == Words[0]  ? Place.Byte
                                      : Index)
                  << 8 * Index;
    All = Writer.perm(Next, All, Selector);
  }
  return {All, {0, 1, 2, 3}};
}

SmallVector<Value *, 2> writeLookUp(const Decoding &With, CodeWriter &Writer,
                                    ArrayRef<CodeField> Codes) {
  const ValueTable &Table = *With.Table;
  auto [Word, Bytes] = gatherCodes(Writer, Codes);
  Value *InEight = Word, *Upper = nullptr;
  if (Writer.Width == 4) {
    InEight = Writer.CreateAnd(Word, 7 * EachByte);
    Upper = Writer.CreateOr(Writer.CreateAnd(Writer.CreateLShr(Word, 1), 4 * EachByte), 0x03020100);
  }
  auto Permute = [&](Value *High, Value *Low, Value *Selector) {
    return Writer.CreateIntrinsic(Writer.getInt32Ty(), Intrinsic::amdgcn_perm,
                                  {High, Low, Selector});
  };
  SmallVector<Value *, 4> Planes;
  for (unsigned Plane = 0; Plane < With.Format->getScalarSizeInBits() / 8; ++Plane) {
    auto FromEight = [&](unsigned First) {
      return Permute(Writer.getInt32(planeOf(Table, Plane, First + 4)),
                     Writer.getInt32(planeOf(Table, Plane, First)), InEight);
    };
    Value *Found = isZeroPlane(Table, Plane) ? cast<Value>(Writer.getInt32(0)) : FromEight(0);
    if (Upper && !isa<Constant>(Found) &&
        (planeOf(Table, Plane, 0) != planeOf(Table, Plane, 8) ||
         planeOf(Table, Plane, 4) != planeOf(Table, Plane, 12)))
      Found = Permute(FromEight(8), Found, Upper);
    Planes.push_back(Found);
  }

  SmallVector<Value *, 2> Pairs;
  for (unsigned First = 0; First < Codes.size(); First += 2) {
    uint32_t Low = Bytes[First] * 0x101 + 0x400, High = Bytes[First + 1] * 0x101 + 0x400;
    auto Halves = [&](unsigned Plane) {
      return Writer.perm(Planes[Plane + 1], Planes[Plane], Low | High << 16);
    };
    if (Planes.size() == 2) {
      Pairs.push_back(Writer.asPair(With.Format, Halves(0)));
      continue;
    }
    std::array<Value *, 2> Floats;
    if (isa<Constant>(Planes[0]) && isa<Constant>(Planes[1])) {
      for (auto [Float, Own] : zip(Floats, std::array{Low, High}))
        Float = Writer.perm(Planes[3], Planes[2], Own << 16 | ZeroByte * 0x101);
    } else {
      Value *Bottoms = Halves(0), *Tops = Halves(2);
      Floats = {Writer.perm(Tops, Bottoms, 0x05040100), Writer.perm(Tops, Bottoms, 0x07060302)};
    }
    Pairs.push_back(Writer.CreateBitCast(Writer.pairOf(Floats[0], Floats[1]),
                                         FixedVectorType::get(With.Format, 2)));
  }
  return Pairs;
}

constexpr Decoder Decoders[] = {
    {"in the mantissa of a constant", guessIntegers, modelInteger, writeInMantissa},
    {"by a conversion that picks its own byte", guessIntegers, modelInteger, writeByteConversion},
    {"as the fields of a half", guessSmallFloats, modelSmallFloat, writeSmallFloat},
    {"by the GPU's own conversion", guessNative, modelNative, writeNative},
    {"by the GPU's own conversion", guessNativeNibbles, modelNative, writeNativeNibbles},
    {"by permutes", guessLookUp, nullptr, writeLookUp, 4},
};

/// The codes of NaNs and infinities, as a mask and the bits in it.
constexpr std::pair<uint32_t, uint32_t> RareCodes[] = {{0x7f, 0x7f}, {0xff, 0x80}, {0x7c, 0x7c}};

bool findExceptions(Decoding &With) {
  constexpr unsigned MaxExceptions = 8;
  for (auto [Code, Entry] : enumerate(*With.Table))
    if (With.By->Model &&
        exactBitsOf(With.By->Model(With, Code), With.Format->getFltSemantics()) != Entry) {
      With.Exceptions.push_back(Code);
      if (With.width() != 8 || With.Flip || With.Exceptions.size() > MaxExceptions)
        return false;
    }
  return With.Exceptions.empty() || any_of(RareCodes, [&](auto Rare) {
           std::tie(With.RareMask, With.RareBits) = Rare;
           return all_of(With.Exceptions, [&](uint32_t Code) {
             return (Code & With.RareMask) == With.RareBits && !std::isfinite(entryOf(With, Code));
           });
         });
}

/// Every value fits, as the tables are equal.
Value *convertPair(CodeWriter &Writer, Value *Pair, Type *Format) {
  Type *From = Pair->getType()->getScalarType();
  if (From == Format)
    return Pair;
  if (From->isHalfTy())
    return convertPair(
        Writer, Writer.CreateFPExt(Pair, FixedVectorType::get(Writer.getFloatTy(), 2)), Format);
  if (Format->isHalfTy())
    return Writer.CreateFPTrunc(Pair, FixedVectorType::get(Format, 2));
  Value *Words = Writer.asPair(Writer.getInt32Ty(), Pair);
  Value *Low = Writer.CreateExtractElement(Words, uint64_t(0));
  return Writer.asPair(Format, Writer.perm(Writer.CreateExtractElement(Words, 1), Low, 0x07060302));
}

} // namespace

StringRef Decoding::description() const { return By->Description; }

unsigned Decoding::setUpCost(const Target &GPU) const {
  if (GPU.hasVOP3Literal())
    return 0;
  if (By->Model)
    return By->Write == writeInMantissa;
  return count_if(seq(4u), [&](unsigned Plane) { return !isZeroPlane(*Table, Plane); }) *
         divideCeil(Table->size(), 8);
}

SmallVector<Value *, 4> Decoding::write(CodeWriter &Writer, ArrayRef<CodeField> Codes) const {
  SmallVector<Value *, 4> Pairs;
  for (; !Codes.empty(); Codes = Codes.drop_front(std::min<size_t>(By->Codes, Codes.size())))
    for (Value *Pair : By->Write(*this, Writer, Codes.take_front(By->Codes)))
      Pairs.push_back(convertPair(Writer, Pair, Format));
  return Pairs;
}

SmallVector<Decoding, 4> decodingsOf(const ValueTable &Table, Type *Format, const Function &F,
                                     const Target &GPU) {
  SmallVector<Decoding, 4> Found;
  for (const Decoder &Each : Decoders)
    Each.Guess({&Each, Format, &Table}, F, GPU, Found);
  erase_if(Found, [](Decoding &With) { return !findExceptions(With); });
  return Found;
}

} // namespace wavefold

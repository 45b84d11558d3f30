// MFMA and WMMA. They take no notice of exec. The guides do not say how the sums are rounded on the
// way, so each is rounded once.
#include "executor/instructions/MatrixShape.h"
#include "executor/instructions/Units.h"
#include "executor/state/Type.h"

#include <numeric>

using namespace llvm;

namespace wavefold::executor {
namespace {

class MatrixProduct {
public:
  MatrixProduct(const Instruction &I, const MatrixShape &Shape);
  void operator()(Wave &W, const Instruction &I) const;

private:
  using Slot = MatrixShape::Slot;
  using Elements = MatrixShape::Elements;
  struct Result {
    Slot Place;
    /// Where its row and column start among the inputs.
    unsigned First;
    unsigned Second;
  };
  void listInputs(const Instruction &I, unsigned Sets);
  double read(Wave &W, const Instruction &I, unsigned Source, Slot Place) const;
  uint32_t bitsOf(double Value) const;

  MatrixShape Shape;
  /// For A and B, line after line.
  std::array<std::vector<Slot>, 2> Inputs;
  std::vector<Result> Results;
  /// For each source. Of integers, the first says whether they are signed.
  SmallVector<unsigned, 8> NegatesEven, NegatesOdd;
  bool Clamps;
};

MatrixProduct::MatrixProduct(const Instruction &I, const MatrixShape &Shape)
    : Shape(Shape), NegatesEven(I.list("neg_lo")), NegatesOdd(I.list("neg_hi")),
      Clamps(I.has("clamp")) {
  NegatesEven.resize(3, StringRef(I.Name).starts_with("v_mfma_i32"));
  NegatesOdd.resize(3);
  bool HasCopies = Shape.Places->HasCopies;
  listInputs(I, HasCopies ? Shape.WaveSize / 16 : Shape.Blocks);
  SmallVector<unsigned, 8> High = I.list("op_sel");
  High.resize(3);
  for (unsigned Block = 0; Block < Shape.Blocks; ++Block)
    for (unsigned Row = 0; Row < Shape.Side; ++Row)
      for (unsigned Column = 0; Column < Shape.Side; ++Column) {
        Slot Place = Shape.Places->Output(Shape, Block, Row, Column);
        if (HasCopies && MatrixShape::bitsOf(Shape.Output) == 16)
          Place.Index = 2 * Place.Index + High[2];
        unsigned Lines = (HasCopies ? Place.Lane / 16 : Block) * Shape.Side;
        Results.push_back({Place, (Lines + Row) * Shape.Depth, (Lines + Column) * Shape.Depth});
      }
}

/// cbsz and abid give several blocks the same A, and blgp takes B from other lanes.
void MatrixProduct::listInputs(const Instruction &I, unsigned Sets) {
  unsigned Sharing = (1 << I.number("cbsz")) - 1, Shared = I.number("abid") & Sharing;
  unsigned Pattern = I.number("blgp");
  auto Moved = [&](unsigned Lane) {
    return Pattern == 0   ? Lane
           : Pattern <= 2 ? (Pattern - 1) * 32 + Lane % 32
           : Pattern == 3 ? (Lane + 16) % 64
                          : (Pattern - 4) * 16 + Lane % 16;
  };
  for (unsigned Set = 0; Set < Sets; ++Set)
    for (unsigned Line = 0; Line < Shape.Side; ++Line)
      for (unsigned Step = 0; Step < Shape.Depth; ++Step) {
        Inputs[0].push_back(
            Shape.Places->Input(Shape, ((Set & ~Sharing) | Shared) % Sets, Line, Step));
        Slot Own = Shape.Places->Input(Shape, Set, Line, Step);
        Inputs[1].push_back({Moved(Own.Lane), Own.Index});
      }
}

double MatrixProduct::read(Wave &W, const Instruction &I, unsigned Source, Slot Place) const {
  if (W.Inactive.ZeroesMatrixInputs && !(W.exec() >> Place.Lane & 1))
    return 0;
  const Operand &From = I.Operands[Source + 1];
  Elements Kind = Source == 2 ? Shape.Output : Shape.Input;
  unsigned Bit = Place.Index * MatrixShape::bitsOf(Kind);
  uint32_t Raw = From.Kind == Operand::Vector
                     ? W.vector(From.Register + Bit / 32)[Place.Lane] >> Bit % 32
                     : W.read(From);
  if (Kind == MatrixShape::Int8)
    return NegatesEven[Source] ? int8_t(Raw) : uint8_t(Raw);
  if (Kind == MatrixShape::Int32)
    return int32_t(Raw);
  double Value = From.Kind == Operand::Real     ? From.RealValue
                 : Kind == MatrixShape::Half    ? halfToReal(Raw)
                 : Kind == MatrixShape::Bfloat  ? bfloatToReal(Raw)
                 : Kind == MatrixShape::Reduced ? bit_cast<float>(Raw & 0xffffe000)
                                                : bit_cast<float>(Raw);
  // For C, the two bits mean the negative and the magnitude.
  if (Source == 2 && NegatesOdd[2])
    Value = std::fabs(Value);
  return (Source != 2 && Place.Index % 2 ? NegatesOdd : NegatesEven)[Source] ? -Value : Value;
}

uint32_t MatrixProduct::bitsOf(double Value) const {
  if (Shape.Output == MatrixShape::Int32)
    return Clamps ? Type{Type::Signed, 32}.saturate(int64_t(Value)) : int64_t(Value);
  if (Shape.Output == MatrixShape::Bfloat)
    return realToBfloat(Value);
  return Type{Type::Float, MatrixShape::bitsOf(Shape.Output)}.fromReal(Value);
}

void MatrixProduct::operator()(Wave &W, const Instruction &I) const {
  std::array<SmallVector<double, 1024>, 3> Values;
  for (unsigned Source : {0, 1})
    for (Slot Place : Inputs[Source])
      Values[Source].push_back(read(W, I, Source, Place));
  for (const Result &Each : Results)
    Values[2].push_back(read(W, I, 2, Each.Place));

  unsigned Bits = MatrixShape::bitsOf(Shape.Output);
  for (auto [Each, Start] : zip_equal(Results, Values[2])) {
    const double *Row = &Values[0][Each.First], *Column = &Values[1][Each.Second];
    double Sum = std::inner_product(Row, Row + Shape.Depth, Column, Start);
    unsigned Bit = Each.Place.Index * Bits;
    uint32_t &Word = W.vector(I.Operands[0].Register + Bit / 32)[Each.Place.Lane];
    Word = (Word & ~(maskTrailingOnes<uint32_t>(Bits) << Bit % 32)) | bitsOf(Sum) << Bit % 32;
  }
}

} // namespace

Behaviour bindMatrix(Instruction &I, const Processor &Gpu) {
  std::optional<MatrixShape> Shape = MatrixShape::of(I, Gpu);
  if (!Shape ||
      !I.hasOnly(Shape->Output == MatrixShape::Int32 ? "cbsz abid blgp neg_lo clamp"
                                                     : "cbsz abid blgp neg_lo neg_hi op_sel"))
    return {};
  I.Results = 1;
  return MatrixProduct(I, *Shape);
}

} // namespace wavefold::executor

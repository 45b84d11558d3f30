#include "executor/instructions/MatrixShape.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

using Slot = MatrixShape::Slot;

/// The lines lie across the lanes, and then again for each further stretch of their steps. RDNA4
/// orders the steps otherwise, but alike in A and B, which gives the same sum.
Slot inStretches(const MatrixShape &Shape, unsigned Block, unsigned Line, unsigned Step) {
  unsigned Lines = Shape.Blocks * Shape.Side, Stretch = Shape.Depth * Lines / Shape.WaveSize;
  return {Step / Stretch * Lines + Block * Shape.Side + Line, Step % Stretch};
}

Slot inCopies(const MatrixShape &, unsigned Copy, unsigned Line, unsigned Step) {
  return {16 * Copy + Line, Step};
}

/// Each \p Rows rows go to the next lanes, and once those run out, to the next registers.
template <unsigned Rows>
Slot dealtOut(const MatrixShape &Shape, unsigned Block, unsigned Row, unsigned Column) {
  unsigned Place = (Block * Shape.Side + Row) / Rows * Shape.Side + Column;
  return {Place % Shape.WaveSize, Place / Shape.WaveSize * Rows + Row % Rows};
}

/// As in wave32, but wave64 moves the upper half of the registers to its upper lanes.
Slot inEights(const MatrixShape &Shape, unsigned, unsigned Row, unsigned Column) {
  unsigned Held = 256 / Shape.WaveSize;
  return {Row % 8 / Held * 32 + Row / 8 * 16 + Column, Row % Held};
}

/// By generation: GFX9, GFX11 and GFX12.
constexpr MatrixShape::Layout Layouts[] = {{inStretches, dealtOut<4>, false},
                                           {inCopies, dealtOut<1>, true},
                                           {inStretches, inEights, false}};

std::optional<MatrixShape::Elements> elementNamed(StringRef Name) {
  return StringSwitch<std::optional<MatrixShape::Elements>>(Name)
      .Case("f32", MatrixShape::Float)
      .Case("xf32", MatrixShape::Reduced)
      .Case("f16", MatrixShape::Half)
      .Case("bf16", MatrixShape::Bfloat)
      .Case("bf16_1k", MatrixShape::Bfloat)
      .Case("i8", MatrixShape::Int8)
      .Case("iu8", MatrixShape::Int8)
      .Case("i32", MatrixShape::Int32)
      .Default(std::nullopt);
}

} // namespace

// v_mfma_f32_16x16x4f16, v_mfma_f32_16x16x4_4b_f16, v_wmma_i32_16x16x16_iu8
std::optional<MatrixShape> MatrixShape::of(const Instruction &I, const Processor &Gpu) {
  auto [Result, Rest] = StringRef(I.Name).substr(strlen("v_mfma_")).split('_');
  unsigned Side = 0, Columns = 0, Depth = 0, Blocks = 1;
  if (Rest.consumeInteger(10, Side) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, Columns) || !Rest.consume_front("x") ||
      Rest.consumeInteger(10, Depth) || Side != Columns)
    return std::nullopt;
  if (Rest.consume_front("_") && !Rest.consumeInteger(10, Blocks))
    Rest.consume_front("b_");
  std::optional<Elements> Input = elementNamed(Rest), Output = elementNamed(Result);
  if (!Input || !Output || (Gpu.Generation != 9 && Depth != 16))
    return std::nullopt;
  // The older names leave the blocks out.
  if (Gpu.Generation == 9)
    Blocks = I.Operands[0].Words * Gpu.WaveSize / (Side * Side);
  return MatrixShape{*Input,
                     *Output,
                     Side,
                     Depth,
                     Blocks,
                     Gpu.WaveSize,
                     &Layouts[Gpu.Generation == 9 ? 0 : Gpu.Generation - 10]};
}

} // namespace wavefold::executor

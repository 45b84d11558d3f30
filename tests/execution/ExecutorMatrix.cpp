// Matrix instructions against a product on the host. The executor asks where an element lies, and these
// tests ask which element a register holds, as the guides' figures do.
#include "executor/state/Type.h"
#include "tests/support/Program.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::test {
namespace {

enum Element { F32, F16, BF16, I8, I32 };

struct Product {
  /// Space-separated GPUs.
  const char *On;
  /// A builtin without its prefix, and its arguments.
  const char *Call;
  Element In, Out;
  unsigned Side, Depth, Blocks = 1;
  /// Whether all blocks take A from block 1, and B from the first half of the wave.
  bool Broadcasts = false;
};

constexpr const char *Cdna = "gfx90a gfx942 gfx950", *Cdna3 = "gfx942 gfx950";
const Product Products[] = {
    {Cdna, "mfma_f32_16x16x4f32(a, b, c, 0, 0, 0)", F32, F32, 16, 4},
    {Cdna, "mfma_f32_32x32x1f32(a, b, c, 0, 0, 0)", F32, F32, 32, 1, 2},
    {Cdna, "mfma_f32_4x4x4f16(a, b, c, 0, 0, 0)", F16, F32, 4, 4, 16},
    {Cdna, "mfma_f32_16x16x4f16(a, b, c, 2, 1, 1)", F16, F32, 16, 4, 4, true},
    {Cdna, "mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)", F16, F32, 16, 16},
    {Cdna, "mfma_f32_32x32x8bf16_1k(a, b, c, 0, 0, 0)", BF16, F32, 32, 8},
    {"gfx90a", "mfma_f32_16x16x8bf16(a, b, c, 0, 0, 0)", BF16, F32, 16, 8},
    {"gfx90a", "mfma_i32_16x16x16i8(a, b, c, 0, 0, 0)", I8, I32, 16, 16},
    {Cdna3, "mfma_i32_32x32x16_i8(a, b, c, 0, 0, 0)", I8, I32, 32, 16},
    {"gfx942", "mfma_f32_16x16x8_xf32(a, b, c, 0, 0, 0)", F32, F32, 16, 8},
    {"gfx950", "mfma_f32_16x16x32_f16(a, b, c, 0, 0, 0)", F16, F32, 16, 32},
    {"gfx1100", "wmma_f32_16x16x16_bf16_w32(a, b, c)", BF16, F32, 16, 16},
    {"gfx1100", "wmma_f16_16x16x16_f16_w32(a, b, c, true)", F16, F16, 16, 16},
    {"gfx1100", "wmma_i32_16x16x16_iu8_w32(true, a, true, b, c, false)", I8, I32, 16, 16},
    {"gfx1100_w64", "wmma_f32_16x16x16_f16_w64(a, b, c)", F16, F32, 16, 16},
    {"gfx1201", "wmma_f32_16x16x16_f16_w32_gfx12(a, b, c)", F16, F32, 16, 16},
    {"gfx1201", "wmma_bf16_16x16x16_bf16_w32_gfx12(a, b, c)", BF16, BF16, 16, 16},
    {"gfx1201", "wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, false)", I8, I32, 16, 16},
    {"gfx1201_w64", "wmma_f16_16x16x16_f16_w64_gfx12(a, b, c)", F16, F16, 16, 16},
};

constexpr unsigned WordsOfLane = 32, WordsOfOperand = 64 * WordsOfLane;

void put(uint32_t *Lane, Element Kind, unsigned Index, int Value) {
  uint32_t Single = bit_cast<uint32_t>(float(Value));
  uint32_t Bits[] = {Single, executor::realToHalf(Value), Single >> 16, uint32_t(Value),
                     uint32_t(Value)};
  unsigned Size = Kind == I8 ? 1 : Kind == F16 || Kind == BF16 ? 2 : 4;
  std::memcpy(reinterpret_cast<char *>(Lane) + Index * Size, &Bits[Kind], Size);
}

/// Small whole numbers, whose sums no type rounds.
int entry(unsigned Operand, unsigned Block, unsigned Row, unsigned Column) {
  static const Words Random = randomWords(3 << 14, 1);
  return int(Random[Operand << 14 | Block << 10 | Row << 5 | Column] % 7) - 3;
}

class Matrix : public BuildTest {
protected:
  static void putInputs(const Product &Shape, unsigned Lane, Words &In) {
    unsigned Lines = Shape.Side * Shape.Blocks, Generation = gpu().generation();
    unsigned Count = Generation == 11 ? 16 : Shape.Depth * Lines / waveSize();
    for (unsigned Index = 0; Index < Count; ++Index) {
      unsigned Step = Generation == 11 ? Index : Lane / Lines * Count + Index;
      if (Generation == 12 && Shape.In != I8)
        Step = Index / 4 * 8 + Lane / 16 * 4 + Index % 4;
      for (unsigned Operand : {0, 1})
        put(&In[Operand * WordsOfOperand + Lane * WordsOfLane], Shape.In, Index,
            entry(Operand, Lane % Lines / Shape.Side, Lane % Shape.Side, Step));
    }
  }

  /// The row, counted through all the blocks.
  static unsigned rowOf(const Product &Shape, unsigned Lane, unsigned Index) {
    unsigned Group = Lane / Shape.Side, Groups = waveSize() / Shape.Side;
    if (gpu().generation() == 9)
      return (Index / 4 * Groups + Group) * 4 + Index % 4;
    return gpu().generation() == 11 ? Index * Groups + Group
                                    : Group % 2 * 8 + Group / 2 * 4 + Index;
  }

  static void putSums(const Product &Shape, unsigned Lane, Words &In, Words &Expected) {
    for (unsigned Index = 0; Index < Shape.Side * Shape.Side * Shape.Blocks / waveSize(); ++Index) {
      unsigned Line = rowOf(Shape, Lane, Index), Column = Lane % Shape.Side;
      unsigned Block = Line / Shape.Side, Row = Line % Shape.Side;
      unsigned Place = gpu().generation() == 11 && Shape.Out == F16 ? 2 * Index + 1 : Index;
      int Sum = entry(2, Block, Row, Column);
      put(&In[2 * WordsOfOperand + Lane * WordsOfLane], Shape.Out, Place, Sum);
      for (unsigned Step = 0; Step < Shape.Depth; ++Step)
        Sum += entry(0, Shape.Broadcasts ? 1 : Block, Row, Step) *
               entry(1, Shape.Broadcasts ? Block % 2 : Block, Column, Step);
      put(&Expected[Lane * WordsOfLane], Shape.Out, Place, Sum);
    }
  }
};

TEST_P(Matrix, ProductsAreTheHosts) {
  std::string Text = R"(#include "tests/support/MiniHip.h"
    struct Raw {
      const u32 *words;
      template <class T> __device__ operator T() const {
        T value;
        __builtin_memcpy(&value, words + 32 * threadIdx.x, sizeof value);
        return value;
      }
    };
    #define PRODUCT(Name, ...) KERNEL(Name) { \
      Raw a = {in}, b = {in + 2048}, c = {in + 4096}; \
      auto d = __builtin_amdgcn_##__VA_ARGS__; \
      __builtin_memcpy(out + 32 * threadIdx.x, &d, sizeof d); }
  )";
  std::vector<const Product *> Chosen;
  for (const Product &Each : Products)
    if (executor::isAmong(gpu().name(), Each.On)) {
      Text += "PRODUCT(k" + utostr(Chosen.size()) + ", " + Each.Call + ")\n";
      Chosen.push_back(&Each);
    }
  ASSERT_FALSE(Chosen.empty());
  Program Code = program(Source::hip(Text));
  for (auto [Number, Shape] : enumerate(Chosen)) {
    Words In(3 * WordsOfOperand), Expected(WordsOfOperand), Out(WordsOfOperand);
    for (unsigned Lane = 0; Lane < waveSize(); ++Lane) {
      putInputs(*Shape, Lane, In);
      putSums(*Shape, Lane, In, Expected);
    }
    EXPECT_TRUE(Code.launch("k" + utostr(Number), {1, waveSize()}, {Out, In})) << Shape->Call;
    EXPECT_TRUE(sameWords(Out, Expected)) << Shape->Call;
  }
}

WAVEFOLD_TEST_BUILDS(
    Matrix,
    builds(gpusNamed("gfx90a gfx942 gfx950 gfx1100 gfx1100_w64 gfx1201 gfx1201_w64"), {Stock}));

} // namespace
} // namespace wavefold::test

// The header's functions and the exec, wave-id, mbcnt and shape-guard lowerings, in blocks of many
// shapes, with full and random exec masks.
#include "tests/execution/kernels/IdFields.h"
#include "tests/support/Program.h"

namespace wavefold::test {
namespace {

#define AS_DIM3(X, Y, Z) {X, Y, Z},
const Dim3 Shapes[] = {FOR_EACH_BLOCK(AS_DIM3)};
constexpr unsigned Blocks = 2;

std::string declaredKernel(Dim3 Block) {
  std::string Name = "declared_" + Block.str();
  std::replace(Name.begin(), Name.end(), ',', '_');
  return Name;
}

/// Every thread of the first block is active, and about a third of the second.
Words inputs(Dim3 Block) {
  Words In = {Block.X, Block.Y, Block.Z};
  In.insert(In.end(), Block.volume(), 1);
  for (uint32_t Word : randomWords(Block.volume(), Block.X))
    In.push_back(Word % 3 == 0);
  return In;
}

Words expectedFields(unsigned Threads, unsigned Size, llvm::ArrayRef<uint32_t> Active) {
  Words Expected(Active.size() * FieldCount, Unwritten);
  for (unsigned Index = 0; Index < Active.size(); ++Index) {
    if (!Active[Index])
      continue;
    unsigned Flat = Index % Threads, Lane = Flat % Size;
    uint64_t Exec = 0;
    for (unsigned Other = 0; Other < Size && Flat - Lane + Other < Threads; ++Other)
      Exec |= uint64_t(Active[Index - Lane + Other]) << Other;

    uint32_t *Own = &Expected[Index * FieldCount];
    Own[WaveSize] = Size;
    Own[LaneId] = Own[MbcntPair] = Lane;
    Own[WaveId] = Own[BuiltinWaveId] = Flat / Size;
    Own[WaveCount] = (Threads + Size - 1) / Size;
    Own[FlatThreadId] = Flat;
    Own[InCallee] = Flat / Size << 16 | Lane;
    Own[MbcntLow] = std::min(Lane, 32u);
    Own[MbcntWithBase] = Lane + 5;
    Own[ActiveLow] = Own[ExecLow] = Own[WholeExecLow] = Exec;
    Own[ActiveHigh] = Own[ExecHigh] = Own[WholeExecHigh] = Exec >> 32;
  }
  return Expected;
}

class IdTest : public BuildTest {
protected:
  static void check(const Program &Code, const std::string &Kernel, Dim3 Block) {
    Words In = inputs(Block);
    Words Expected = expectedFields(Block.volume(), waveSize(), llvm::ArrayRef(In).drop_front(3));
    Words Out = Code.run(Kernel, {Blocks, Block}, In, Expected.size());
    // On wave32, stock Clang may read exec_hi, which holds no part of the mask.
    if (GetParam().With == Stock && waveSize() == 32)
      for (size_t Base = 0; Base < Out.size(); Base += FieldCount)
        for (Field High : {ExecHigh, WholeExecHigh})
          Out[Base + High] = Expected[Base + High];
    EXPECT_TRUE(sameWords(Out, Expected))
        << Kernel << " in blocks of " << Block.str() << ", " << FieldCount << " words a thread";
  }

  static Program ids() { return program(Source::file("tests/execution/kernels/ids.hip")); }
};

using AnyShape = IdTest;

TEST_P(AnyShape, IdsAndMasksAreRight) {
  for (Dim3 Block : Shapes)
    check(ids(), "undeclared", Block);
}

// A bound says how many threads there are, but nothing of their arrangement.
TEST_P(AnyShape, LaunchBoundsAreNoShape) {
  for (Dim3 Block : {Dim3(32), Dim3(8, 4), Dim3(3, 3, 3)})
    check(ids(), "bounded_32", Block);
  for (Dim3 Block : {Dim3(64), Dim3(1, 64), Dim3(20, 3)})
    check(ids(), "bounded_64", Block);
}

using DeclaredShape = IdTest;

TEST_P(DeclaredShape, IdsAndMasksAreRight) {
  for (Dim3 Block : Shapes)
    check(ids(), declaredKernel(Block), Block);
}

TEST_P(DeclaredShape, GuardTrapsOnAnotherLaunch) {
  const std::pair<Dim3, Dim3> Launches[] = {
      {64, 32},      {64, {32, 2}},          {1024, 1023},          {{65, 2}, {2, 65}},
      {{65, 2}, 65}, {{5, 7, 3}, {5, 7, 2}}, {{16, 16}, {16, 8, 2}}};
  for (auto [Declared, Launched] : Launches) {
    const Words Untouched(Launched.volume() * FieldCount, Unwritten);
    Words Out = Untouched;
    std::string Message =
        ids().launch(declaredKernel(Declared), {1, Launched}, {Out, inputs(Launched)}).message();
    EXPECT_NE(Message.find("trapped"), std::string::npos)
        << Declared.str() << " launched as " << Launched.str() << ": " << Message;
    EXPECT_TRUE(sameWords(Out, Untouched));
  }
}

using HipHeaders = IdTest;

// Here blockDim, and the header's block size, come from the device libraries.
TEST_P(HipHeaders, IdsAndMasksAreRight) {
  Program Code = program(Source::hip("#include <hip/hip_runtime.h>\n"
                                     "#include \"tests/execution/kernels/ids.hip\"\n"));
  for (Dim3 Block : Shapes) {
    check(Code, "undeclared", Block);
    if (GetParam().With == Plugin)
      check(Code, declaredKernel(Block), Block);
  }
}

std::vector<Build> withGlobalISel(std::vector<Build> Builds) {
  // Before GFX12, GlobalISel in LLVM 23 cannot select a read of blockDim.y, with or without the plugin.
  const char *Names = LLVM_VERSION_MAJOR == 23 ? "gfx1201" : "gfx942 gfx1030_w64 gfx1100 gfx1201";
  for (const Gpu &Target : gpusNamed(Names))
    Builds.push_back({Target, Plugin, 3, true});
  return Builds;
}

WAVEFOLD_TEST_BUILDS(AnyShape, withGlobalISel(builds(allAndNewGpus(), {Stock, Plugin}, {0, 3})));
WAVEFOLD_TEST_BUILDS(DeclaredShape, withGlobalISel(builds(allAndNewGpus(), {Plugin}, {0, 3})));
WAVEFOLD_TEST_BUILDS(HipHeaders, std::vector<Build>{{{"gfx90a", 64}, Stock},
                                                    {{"gfx90a", 64}, Plugin, 0},
                                                    {{"gfx1030", 64}, Plugin},
                                                    {{"gfx1030", 32}, Plugin}});

} // namespace
} // namespace wavefold::test

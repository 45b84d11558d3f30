// What a GoogleTest needs to compile kernels and run them. docs/executor.md has an example.
#pragma once

#include "tests/support/Compile.h"

#include <gtest/gtest.h>

namespace wavefold::test {

using Words = std::vector<uint32_t>;

/// What an output word holds until a kernel writes it.
constexpr uint32_t Unwritten = 0xdeadbeef;

Words randomWords(size_t Count, unsigned Seed);

/// A compiled source. A test program compiles each source once for each build, however many
/// tests use it. A compile error fails every run.
class Program {
public:
  Program(const Source &Input, const Build &How);

  /// A failure's message says what stopped the kernel; a trap's contains "trapped".
  testing::AssertionResult launch(llvm::StringRef Kernel, const Launch &Shape,
                                  llvm::ArrayRef<executor::Argument> Arguments,
                                  executor::Counts *Executed = nullptr,
                                  executor::RaceLog *Races = nullptr) const;

  /// Runs KERNEL(unsigned *out, const unsigned *in) and gives `out`. An error fails the test.
  Words run(llvm::StringRef Kernel, const Launch &Shape, const Words &In, size_t OutWords) const;

  /// Sorted. An error fails the test.
  std::vector<std::string> kernelNames() const;

private:
  struct Compiled;
  const Compiled *Result;
};

/// Compares, and describes the first few differences. For use in EXPECT_TRUE.
testing::AssertionResult sameWords(const Words &Actual, const Words &Expected);

/// A suite that runs once for each Build; instantiate it with WAVEFOLD_TEST_BUILDS.
class BuildTest : public testing::TestWithParam<Build> {
protected:
  static const Gpu &gpu() { return GetParam().Target; }
  static unsigned waveSize() { return gpu().WaveSize; }
  static Program program(const Source &Input) { return {Input, GetParam()}; }
  static Program stockProgram(const Source &Input) {
    Build Plain = GetParam();
    Plain.With = Stock;
    return {Input, Plain};
  }
};

/// Those whose target the variable WAVEFOLD_TEST_GPUS names, or all if it is not set.
std::vector<Build> forChosenGpus(std::vector<Build> Builds);

/// The list may be empty where the device libraries know few GPUs.
#define WAVEFOLD_TEST_BUILDS(Suite, ...)                                                           \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(forChosenGpus(__VA_ARGS__)),                 \
                           testing::PrintToStringParamName())

} // namespace wavefold::test

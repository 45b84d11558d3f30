#include "tests/support/Program.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <random>

using namespace llvm;

namespace wavefold::test {

Words randomWords(size_t Count, unsigned Seed) {
  Words Result(Count);
  std::generate(Result.begin(), Result.end(), std::mt19937(Seed));
  return Result;
}

struct Program::Compiled {
  CodeObject Code;
  std::string Failure;
};

Program::Program(const Source &Input, const Build &How) {
  static std::map<std::string, Compiled> Cache;
  auto [Entry, IsNew] =
      Cache.try_emplace(join(compileCommand(Input, How), " ") + Input.Path + Input.Text);
  if (IsNew)
    Entry->second.Failure = toString(compile(Input, How).moveInto(Entry->second.Code));
  Result = &Entry->second;
}

testing::AssertionResult Program::launch(StringRef Kernel, const Launch &Shape,
                                         ArrayRef<executor::Argument> Arguments,
                                         executor::Counts *Executed,
                                         executor::RaceLog *Races) const {
  if (!Result->Failure.empty())
    return testing::AssertionFailure() << Result->Failure;
  Expected<executor::Counts> Total = executor::run(Result->Code, Kernel, Shape, Arguments, Races);
  if (!Total)
    return testing::AssertionFailure() << Kernel.str() << ": " << toString(Total.takeError());
  if (Executed)
    *Executed = *Total;
  return testing::AssertionSuccess();
}

Words Program::run(StringRef Kernel, const Launch &Shape, const Words &In, size_t OutWords) const {
  Words Out(OutWords, Unwritten);
  EXPECT_TRUE(launch(Kernel, Shape, {Out, In}));
  return Out;
}

std::vector<std::string> Program::kernelNames() const {
  EXPECT_EQ(Result->Failure, "");
  std::vector<std::string> Names;
  for (StringRef Name : Result->Code.kernels().keys())
    Names.push_back(Name.str());
  sort(Names);
  return Names;
}

testing::AssertionResult sameWords(const Words &Actual, const Words &Expected) {
  constexpr unsigned Shown = 4;
  if (Actual.size() != Expected.size())
    return testing::AssertionFailure() << Actual.size() << " words, not " << Expected.size();
  unsigned Differences = 0;
  std::string First;
  for (size_t Index = 0; Index < Actual.size(); ++Index)
    if (Actual[Index] != Expected[Index] && Differences++ < Shown)
      First += "; [" + utostr(Index) + "] is 0x" + utohexstr(Actual[Index], true) + ", not 0x" +
               utohexstr(Expected[Index], true);
  if (Differences == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << Differences << " of " << Actual.size() << " words differ" << First;
}

std::vector<Build> forChosenGpus(std::vector<Build> Builds) {
  const char *Chosen = std::getenv("WAVEFOLD_TEST_GPUS");
  if (!Chosen)
    return Builds;
  if (gpusNamed(Chosen).empty())
    report_fatal_error(Twine("WAVEFOLD_TEST_GPUS names no GPU of this build: ") + Chosen, false);
  erase_if(Builds, [&](const Build &How) { return !executor::isAmong(How.Target.name(), Chosen); });
  return Builds;
}

} // namespace wavefold::test

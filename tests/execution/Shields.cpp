// Runs the reproducer of each row of the table of LLVM's faults. A reproducer's comments say how:
//   GPU: the targets, of which stock Clang must get one wrong    Block, Threads: the launch
//   In: the first words of `in`; the rest are 0                  Out: the right first words of `out`
//   Flags: more for the compiler
//   Needs: an instruction without which the code is wrong, where the executor cannot tell
#include "tests/support/Program.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace wavefold::test {
namespace {

struct Row {
  const char *Name;
  unsigned FirstLLVM, LastLLVM;
};

constexpr unsigned Unmended = ~0u;
#define ROW(Name, Shield, First, Last, ...) {Name, First, Last},
constexpr Row Rows[] = {
#define WAVEFOLD_FAULT(Id, ...) ROW(__VA_ARGS__, )
#include "backend-passes/Faults.def"
};

std::ostream &operator<<(std::ostream &Stream, const Row &Fault) { return Stream << Fault.Name; }

/// The paths, by name.
std::map<std::string, std::string> reproducers() {
  std::map<std::string, std::string> Found;
  std::error_code Failure;
  for (sys::fs::directory_iterator File(WAVEFOLD_REPRODUCERS, Failure), End;
       !Failure && File != End; File.increment(Failure))
    if (sys::path::extension(File->path()) != ".h")
      Found[sys::path::stem(File->path()).str()] = File->path();
  return Found;
}

class Shields : public testing::TestWithParam<Row> {
protected:
  const Source Input = Source::file(reproducers()[GetParam().Name]);

  StringRef field(const std::string &Key) const {
    return StringRef(Input.Text).split(" " + Key + ": ").second.split('\n').first;
  }

  SmallVector<StringRef> items(const std::string &Key) const {
    SmallVector<StringRef> Items;
    SplitString(field(Key), Items);
    return Items;
  }

  Words numbers(const std::string &Key) const {
    Words Result;
    for (StringRef Item : items(Key))
      Result.push_back(std::stoll(Item.str(), nullptr, 0));
    return Result;
  }

  Dim3 size(const std::string &Key) const {
    Words Sizes = numbers(Key);
    Sizes.resize(2, 1);
    return {Sizes[0], Sizes[1]};
  }

  testing::AssertionResult isRight(const Gpu &Target, Compiler With) const {
    constexpr size_t BufferWords = 512;
    Build How = {Target, With, 3, false, {"-mllvm", "-verify-machineinstrs"}};
    for (StringRef Flag : items("Flags"))
      How.Flags.push_back(Flag.str());
    Words In = numbers("In"), Out(BufferWords, Unwritten), Expected = numbers("Out");
    In.resize(BufferWords);
    Dim3 Block = size("Block");
    Launch Shape = Launch::ofThreads(field("Threads").empty() ? Block : size("Threads"), Block);
    if (auto Ran = Program(Input, How).launch("k", Shape, {Out, std::as_const(In)}); !Ran)
      return Ran;
    if (StringRef Needed = field("Needs");
        !Needed.empty() && !StringRef(assemblyOf(Input, How)).contains(Needed))
      return testing::AssertionFailure() << "there is no " << Needed.str();
    Out.resize(Expected.size());
    return sameWords(Out, Expected);
  }
};

TEST_P(Shields, GiveTheRightResult) {
  ASSERT_FALSE(numbers("Out").empty());
  for (const Gpu &Target : gpusNamed(field("GPU")))
    EXPECT_TRUE(isRight(Target, Plugin)) << Target;
}

TEST_P(Shields, StockIsWrongInTheListedVersions) {
  std::vector<Gpu> Targets = gpusNamed(field("GPU"));
  if (Targets.size() != items("GPU").size())
    GTEST_SKIP() << "the device libraries lack one of " << field("GPU").str();
  std::string Wrong;
  for (const Gpu &Target : Targets)
    Wrong += isRight(Target, Stock).message();
  if (GetParam().FirstLLVM <= LLVM_VERSION_MAJOR && LLVM_VERSION_MAJOR <= GetParam().LastLLVM)
    EXPECT_NE(Wrong, "") << "This LLVM is mended. End the row's versions in Faults.def before it.";
  else
    EXPECT_EQ(Wrong, "") << "This LLVM has the fault too. Add it to the row in Faults.def.";
}

INSTANTIATE_TEST_SUITE_P(, Shields, testing::ValuesIn(Rows));

TEST(ShieldTable, HasARowForEachReproducer) {
  std::vector<std::string> Listed;
  for (const Row &Fault : Rows)
    Listed.emplace_back(Fault.Name);
  sort(Listed);
  auto Files = reproducers();
  auto Names = make_first_range(Files);
  EXPECT_EQ(Listed, std::vector<std::string>(Names.begin(), Names.end()));
}

} // namespace
} // namespace wavefold::test

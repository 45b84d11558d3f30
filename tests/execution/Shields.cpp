// Runs the reproducer of each row of the table of LLVM's faults. tools/selftest/Sample.h says how.
#include "tests/support/Program.h"
#include "tools/selftest/Trial.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using namespace wavefold::selftest;

namespace wavefold::test {
namespace {

struct Row {
  const char *Name;
  unsigned FirstLLVM, LastLLVM;
  const char *Remark;
};

constexpr unsigned Unmended = ~0u;
#define ROW(Name, First, Last, Remark, ...) {Name, First, Last, Remark},
constexpr Row Rows[] = {
#define WAVEFOLD_FAULT(Name, Shield, First, Last, Report, Stages, Function, ...)                   \
  ROW(Name, First, Last, __VA_ARGS__, )
#include "backend-passes/Faults.def"
};

std::ostream &operator<<(std::ostream &Stream, const Row &Fault) { return Stream << Fault.Name; }

const Installation Built = {WAVEFOLD_CLANG, WAVEFOLD_BINARY_DIR};
const std::string Folder = Built.samples() + "/tests/shields/";

class Shields : public testing::TestWithParam<Row> {
protected:
  const Sample Kernel = Sample::find(Folder + GetParam().Name);

  void SetUp() override {
    if (Kernel.gpus().empty() && !Kernel.field("GPU").empty())
      GTEST_SKIP() << "This LLVM does not know the reproducer's GPU.";
  }

  bool showsFault() const {
    Words Since = Kernel.numbers("Since"), Until = Kernel.numbers("Until");
    return (Since.empty() ? GetParam().FirstLLVM : Since[0]) <= LLVM_VERSION_MAJOR &&
           LLVM_VERSION_MAJOR <= (Until.empty() ? GetParam().LastLLVM : Until[0]);
  }

  /// For each GPU; empty where the result is right.
  std::vector<std::string> failures(Trial::Modes Mode, const char *Remark = "") const {
    std::vector<std::string> Each;
    for (StringRef Gpu : Kernel.gpus())
      Each.push_back(toString(Trial{Built, Kernel, Gpu.str(), Mode, Remark}.run()));
    return Each;
  }
};

// The self-test checks that the result is right on every GPU.
TEST_P(Shields, MendTheirReproducer) {
  ASSERT_FALSE(Kernel.numbers("Out").empty());
  std::vector<std::string> Each = failures(Trial::Default, showsFault() ? GetParam().Remark : "");
  EXPECT_TRUE(is_contained(Each, "")) << join(Each, "\n");
}

TEST_P(Shields, StockHasThatFaultInTheListedVersions) {
  std::vector<std::string> Each = failures(Trial::Stock);
  erase(Each, "");
  if (!showsFault()) {
    EXPECT_EQ(join(Each, "\n"), "")
        << "This LLVM has the fault too. Add it to the row in Faults.def.";
    return;
  }
  EXPECT_FALSE(Each.empty())
      << "This LLVM is mended. End the row's versions in Faults.def before it.";
  ASSERT_FALSE(Kernel.field("Stock").empty()) << join(Each, "\n");
  for (StringRef Failure : Each)
    EXPECT_TRUE(any_of(split(Kernel.field("Stock"), " | "),
                       [&](StringRef Sign) { return Failure.contains(Sign); }))
        << "This is another fault: " << Failure.str();
}

INSTANTIATE_TEST_SUITE_P(, Shields, testing::ValuesIn(Rows));

TEST(ShieldTable, HasARowForEachReproducer) {
  std::set<std::string> Listed = {"reproducer"}, Found;
  for (const Row &Fault : Rows)
    Listed.emplace(Fault.Name);
  std::error_code Failure;
  for (sys::fs::directory_iterator File(Folder, Failure), End; !Failure && File != End;
       File.increment(Failure))
    Found.emplace(sys::path::stem(File->path()));
  EXPECT_EQ(Listed, Found);
}

} // namespace
} // namespace wavefold::test

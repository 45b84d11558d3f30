// wavefold-run, as a user meets it.
#include "tests/support/Program.h"
#include "tools/Process.h"

namespace wavefold::test {
namespace {

class RunCommand : public testing::Test {
protected:
  void SetUp() override {
    Source Input = Source::hip(R"(
      #include "tests/support/MiniHip.h"
      KERNEL(twice) {
        u32 t = blockIdx.y * 2 + threadIdx.z;
        out[t] = 2 * in[t];
      })");
    TemporaryFile Text("hip", Input.Text);
    std::vector<std::string> Command = compileCommand(Input, {{"gfx1030", 32}, Stock});
    Command.insert(Command.end(), {Text.path(), "-o", Code.path()});
    ASSERT_EQ(execute(Command).Output, "");
  }

  static Finished run(const std::string &Path, std::vector<std::string> Command,
                      llvm::StringRef Numbers) {
    TemporaryFile In("txt", Numbers);
    Command.insert(Command.begin(), {WAVEFOLD_RUN, Path, "--in-file", In.path()});
    return execute(Command);
  }

  static void expectError(const Finished &Result, llvm::StringRef Phrase) {
    EXPECT_EQ(Result.Status, 1);
    EXPECT_TRUE(llvm::StringRef(Result.Output).contains(Phrase)) << Result.Output;
  }

  TemporaryFile Code{"co"};
};

TEST_F(RunCommand, PrintsTheOutput) {
  Finished Result =
      run(Code.path(), {"twice", "1,2", "1,1,2", "-n", "5"}, "\xef\xbb\xbf 010, 0x10\r\n-1 3\r\n");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(Result.Output, "20\n32\n4294967294\n6\n3735928559\n");
}

TEST_F(RunCommand, CountsInstructions) {
  EXPECT_NE(run(Code.path(), {"twice", "1", "1", "--counts"}, "1").Output.find("lds 0, memory 2"),
            std::string::npos);
}

TEST_F(RunCommand, NamesWhatIsWrong) {
  expectError(run(Code.path(), {"thrice", "1", "1"}, "1"), "'thrice'; there are twice");
  expectError(run(Code.path(), {"twice", "1", "1,0"}, "1"), "'1,0' is not X[,Y[,Z]]");
  expectError(run(Code.path(), {"twice", "1,1,1,1", "1"}, "1"), "is not X[,Y[,Z]]");
  expectError(run(Code.path(), {"twice", "4194304", "1024"}, "1"), "at most");
  expectError(run(Code.path(), {"twice", "1", "1"}, "1.5"), "'1.5' is not a 32-bit integer");
  expectError(run(Code.path(), {"twice", "1", "1,1,2"}, "1"), "out of bounds");
  expectError(run(WAVEFOLD_RUN, {"twice", "1", "1"}, "1"), "not a linked AMDGPU code object");
  TemporaryFile Cut("co", contentsOf(Code.path()).substr(0, 500));
  expectError(run(Cut.path(), {"twice", "1", "1"}, "1"), Cut.path());
}

} // namespace
} // namespace wavefold::test

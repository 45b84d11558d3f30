// wavefold-run: the executor's command line.
#include "executor/launch/Launch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace wavefold::executor;

namespace {

constexpr unsigned MaxWords = 1 << 28;

cl::OptionCategory Category("wavefold-run options");
cl::opt<std::string> CodePath(cl::Positional, cl::Required, cl::desc("CODE"), cl::cat(Category));
cl::opt<std::string> KernelName(cl::Positional, cl::Required, cl::desc("KERNEL"),
                                cl::cat(Category));
cl::opt<std::string> GridText(cl::Positional, cl::Required, cl::desc("GRID"), cl::cat(Category));
cl::opt<std::string> BlockText(cl::Positional, cl::Required, cl::desc("BLOCK"), cl::cat(Category));
cl::opt<std::string> InputPath("in-file", cl::desc("The integers that 'in' holds"),
                               cl::value_desc("file"), cl::cat(Category));
cl::opt<unsigned> OutputWords("n", cl::desc("The size of 'out' (default: one word a thread)"),
                              cl::value_desc("words"), cl::cat(Category));
cl::opt<unsigned> DynamicLds("lds", cl::desc("Dynamic LDS for each block"), cl::value_desc("bytes"),
                             cl::cat(Category));
cl::opt<unsigned> StepLimit("steps", cl::desc("The most instructions that a block may execute"),
                            cl::value_desc("count"), cl::cat(Category));
cl::opt<bool> PrintCounts("counts", cl::desc("Print executed instructions by kind to stderr"),
                          cl::cat(Category));

Expected<Dim3> parseSize(StringRef Text) {
  SmallVector<unsigned, 3> Sizes;
  for (StringRef Item : split(Text, ','))
    if (Item.getAsInteger(10, Sizes.emplace_back()) || Sizes.back() == 0 || Sizes.size() > 3)
      return createStringError("'" + Text + "' is not X[,Y[,Z]] with positive sizes");
  Sizes.resize(3, 1);
  return Dim3(Sizes[0], Sizes[1], Sizes[2]);
}

/// Decimal or 0x integers, signed or not, between white space or commas.
Expected<std::vector<uint32_t>> readWords(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xef\xbb\xbf");
  SmallVector<StringRef> Items;
  SplitString(Text, Items, " \t\r\n,");
  std::vector<uint32_t> Words;
  for (StringRef Item : Items) {
    int64_t Value = 0;
    if (Item.getAsInteger(Item.contains_insensitive('x') ? 0 : 10, Value) ||
        !(isInt<32>(Value) || isUInt<32>(Value)))
      return createFileError(Path, createStringError("'" + Item + "' is not a 32-bit integer"));
    Words.push_back(Value);
  }
  return Words;
}

} // namespace

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Count, Arguments,
      "Runs KERNEL(unsigned *out, const unsigned *in) of a linked GFX9 to GFX12 code object.\n"
      "GRID, in blocks, and BLOCK are X[,Y[,Z]]. 'out' starts as 0xdeadbeef and is printed.\n");
  ExitOnError Check("wavefold-run: error: ");

  Dim3 Grid = Check(parseSize(GridText));
  Launch Shape(Grid, Check(parseSize(BlockText)), DynamicLds);
  double Threads = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Threads *= double(Grid[Axis]) * Shape.Block[Axis];
  if (Threads > MaxWords || OutputWords > MaxWords)
    Check(createStringError("at most " + Twine(MaxWords) + " threads and output words"));
  if (StepLimit.getNumOccurrences())
    Shape.StepLimit = StepLimit;

  CodeObject Code = Check(CodeObject::load(CodePath));
  const std::vector<uint32_t> In =
      InputPath.empty() ? std::vector<uint32_t>() : Check(readWords(InputPath));
  std::vector<uint32_t> Out(OutputWords.getNumOccurrences() ? OutputWords : unsigned(Threads),
                            0xdeadbeef);
  Counts Total = Check(run(Code, KernelName, Shape, {Out, In}));
  for (uint32_t Word : Out)
    outs() << Word << '\n';
  if (PrintCounts)
    errs() << "vector " << Total.Vector << ", scalar " << Total.Scalar << ", lds " << Total.Lds
           << ", memory " << Total.Memory << ", branch " << Total.Branch << ", other "
           << Total.Other << ", wait-states " << Total.WaitStates << ", lds-round-trips "
           << Total.LdsRoundTrips << ", barriers " << Total.Barriers << ", latency-cycles "
           << Total.Estimate.Latency << ", issue-cycles " << Total.Estimate.issue() << '\n';
}

#include "tools/selftest/Sample.h"

#include "tools/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

#include <random>

using namespace llvm;

namespace wavefold::selftest {

Sample Sample::find(const std::string &Stem) {
  Sample Found;
  for (const char *Extension : {".ll", ".cl", ".hip"})
    if (Found.Text.empty())
      Found.Text = contentsOf(Found.Path = Stem + Extension);
  return Found;
}

SmallVector<StringRef> Sample::gpus() const {
  SmallVector<StringRef> Known = items("GPU");
  if (LLVM_VERSION_MAJOR < 20)
    erase(Known, "gfx950");
  if (LLVM_VERSION_MAJOR < 22)
    erase(Known, "gfx1250");
  return Known;
}

StringRef Sample::field(StringRef Key) const {
  return StringRef(Text).split((" " + Key + ": ").str()).second.split('\n').first.rtrim();
}

SmallVector<StringRef> Sample::items(StringRef Key) const {
  SmallVector<StringRef> Items;
  SplitString(field(Key), Items);
  return Items;
}

Words Sample::numbers(StringRef Key) const {
  Words Result;
  for (StringRef Item : items(Key))
    Result.push_back(std::strtoll(Item.str().c_str(), nullptr, 0));
  return Result;
}

executor::Dim3 Sample::size(StringRef Key) const {
  Words Sizes = numbers(Key);
  Sizes.resize(2, 1);
  return {Sizes[0], Sizes[1]};
}

Expected<Words> Sample::run(const executor::CodeObject &Code) const {
  constexpr size_t BufferWords = 512;
  Words In = numbers("In"), Out(BufferWords, 0xdeadbeef);
  In.resize(BufferWords);
  if (field("Out").empty())
    // NOLINTNEXTLINE(bugprone-random-generator-seed): both builds must get the same words.
    std::generate(In.begin(), In.end(), std::mt19937(BufferWords));
  auto Shape = executor::Launch::ofThreads(size(field("Threads").empty() ? "Block" : "Threads"),
                                           size("Block"));
  if (Error Failure = executor::run(Code, "k", Shape, {Out, std::as_const(In)}).takeError())
    return std::move(Failure);
  return Out;
}

} // namespace wavefold::selftest

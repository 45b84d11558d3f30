// A file of tests/rules or tests/shields: a kernel k(out, in), whose comments say how to run it.
//   GPU: the targets, such as gfx942 or gfx1100_w64    Block, Threads: the launch
//   In: the first words of `in`; the rest are 0        Flags: more for the compiler
//   Out: the right first words of `out`, or `trap`
//   Needs: an instruction without which the code is wrong, where the executor cannot tell
//   Stock: for a fault, a part of the message with which stock Clang fails; or several, between ` | `
//   Since, Until: the first and last LLVM in which it does, where its shield runs in more
//   From: the first LLVM in which a rule can run
// Without Out, `in` is random and stock Clang's unoptimised result is the right one.
#pragma once

#include "executor/launch/Launch.h"

namespace wavefold::selftest {

using Words = std::vector<uint32_t>;

class Sample {
public:
  /// The file of HIP, OpenCL C or IR whose path starts with \p Stem. It is empty if there is none.
  static Sample find(const std::string &Stem);

  std::string Path;
  /// Those that this LLVM knows.
  llvm::SmallVector<llvm::StringRef> gpus() const;
  /// Empty if the file has no such line.
  llvm::StringRef field(llvm::StringRef Key) const;
  llvm::SmallVector<llvm::StringRef> items(llvm::StringRef Key) const;
  Words numbers(llvm::StringRef Key) const;

  /// Gives all of `out`.
  llvm::Expected<Words> run(const executor::CodeObject &Code) const;

private:
  executor::Dim3 size(llvm::StringRef Key) const;

  std::string Text;
};

} // namespace wavefold::selftest

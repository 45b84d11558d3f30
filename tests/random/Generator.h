// What an idiom builds on. An idiom draws its operands and constants from a Generator, and returns
// its HIP text with its meaning on the host. Any file of idioms/ can define one with IDIOM.
#pragma once

#include "tests/random/Kernel.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <random>

namespace wavefold::test {

/// A value, a number or a piece of text, as it appears in HIP.
struct Spelling {
  Spelling(const Value &Operand) : Text(Operand.Text) {}
  Spelling(std::string Text) : Text(std::move(Text)) {}
  Spelling(const char *Text) : Text(Text) {}
  Spelling(unsigned Number) : Text(std::to_string(Number) + "u") {}
  std::string Text;
};

/// Replaces $0 to $9, and puts the whole in parentheses.
std::string fill(llvm::StringRef Pattern, llvm::ArrayRef<Spelling> Operands = {});

/// A Meaning: an expression over `Thread T` and copies of the idiom's variables.
#define MEANS(...) [=]([[maybe_unused]] Thread T) -> uint64_t { return __VA_ARGS__; }

class Generator {
public:
  explicit Generator(const Recipe &Wanted);
  RandomKernel generate();

  unsigned waveSize() const { return WaveSize; }
  /// How many neighbouring lanes a shuffle can reach.
  unsigned reach() const { return Kernel.From.Target.permuteSource(0, WaveSize - 1) + 1; }
  Dim3 block() const { return Kernel.Block; }

  bool fusesProducts() const { return Kernel.From.IsOptimised; }
  void noteProduct() { Kernel.HasProducts = true; }

  unsigned below(unsigned Limit) { return Random() % Limit; }
  bool oneIn(unsigned Count) { return below(Count) == 0; }
  uint32_t bits() { return Random(); }
  template <class T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  /// A power of two from 2 to the wave size.
  unsigned width();

  /// Any u32: a variable, a uniform word, or the result of another idiom.
  Value word();
  /// A u32 that no compiler can prove uniform. LLVM drops a shuffle of a uniform value.
  Value varying();
  /// A condition on data.
  Value condition();
  /// The lane id in some spelling, or threadIdx.x % warpSize, which only looks like it.
  Value laneLike();
  /// A condition on laneLike() or a thread id.
  Value idCondition();

  /// Evaluates X once, here, into a new variable. Anything that reads other lanes goes through
  /// this before it is used in `?:`. A value of another Type than u32 or u64 means its bits.
  Value let(const Value &X, llvm::StringRef Type = "u32");
  /// A line that changes no variable of the host's.
  void line(const std::string &Text);
  /// Stores X to memory in the lanes where a condition on ids holds.
  void storeIf(const Value &OnIds, const Value &X);

private:
  Value idiom();
  void assign();
  void statements(unsigned Count, unsigned Depth);
  void branch(unsigned Depth);
  void loop(unsigned Depth);
  std::vector<Statement> nested(const std::string &Opening, llvm::function_ref<void()> Contents);
  void exitIf(const Value &Condition);
  void passBetweenWaves();

  std::mt19937 Random;
  unsigned WaveSize;
  RandomKernel Kernel;
  std::vector<Statement> Current;
  unsigned Indent = 1, IdiomDepth = 0;
};

struct Idiom {
  Idiom(llvm::StringRef Name, Value (*Build)(Generator &));
};

/// Defines an idiom, whose body has `Generator &G` and returns a u32.
#define IDIOM(Name)                                                                                \
  Value Name(Generator &);                                                                         \
  const Idiom Name##Entry(#Name, Name);                                                            \
  Value Name(Generator &G)

} // namespace wavefold::test

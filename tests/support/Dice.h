// The choices of a generator that writes a kernel as text.
#pragma once

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <random>

namespace wavefold::test {

class Dice {
public:
  explicit Dice(unsigned Seed) : Random(Seed) {}

  unsigned below(unsigned Limit) { return Random() % Limit; }
  bool oneIn(unsigned Count) { return below(Count) == 0; }
  template <class T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  std::string text(std::initializer_list<std::string> Choices) { return pick(Choices); }

  /// Replaces each $ and the letter after it by what Names has for that letter.
  std::string expand(llvm::StringRef Pattern) const {
    auto [Before, Rest] = Pattern.split('$');
    return Rest.empty() ? Before.str()
                        : Before.str() + expand(Names.at(Rest.front())) + expand(Rest.drop_front());
  }

  std::map<char, std::string> Names;

private:
  std::mt19937 Random;
};

} // namespace wavefold::test

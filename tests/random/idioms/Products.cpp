// Float products around shuffles. LLVM fuses a product with a sum in its own lane, and cannot
// fuse one that has been through a shuffle, so the host knows every last bit.
#include "tests/random/idioms/Shuffled.h"

#include "llvm/Config/llvm-config.h"

#include <cmath>

namespace wavefold::test {
namespace {

float real(const Value &X, Thread T) { return llvm::bit_cast<float>(uint32_t(X(T))); }
uint64_t bitsOf(float X) { return llvm::bit_cast<uint32_t>(X); }

/// Keeps the code on either side of it from being moved to another block.
Value pinned(Generator &G, const Value &X) {
  Value Copy = G.let(X, "float");
  G.line("asm volatile(\"\" : \"+v\"(" + Copy.Text + "));");
  return Copy;
}

/// Between 1 and 2 in size, with all its digits.
Value anyFloat(Generator &G) {
  Value Word = G.varying();
  return pinned(G, {fill("as<float>($0 & 0x807fffff | 0x3f800000)", {Word}),
                    MEANS((Word(T) & 0x807fffff) | 0x3f800000)});
}

struct Product {
  explicit Product(Generator &G) : IsFused(G.fusesProducts()) {
    G.noteProduct();
    Value X = A = anyFloat(G), Y = B = anyFloat(G);
    Other = anyFloat(G);
    Rounded = G.let({fill("$0 * $1", {X, Y}), MEANS(bitsOf(real(X, T) * real(Y, T)))}, "float");
  }

  /// The product plus or minus X, which optimised code rounds once.
  Value fusedWith(const Value &X, bool Subtracts) const {
    return {fill(Subtracts ? "$0 - $1" : "$0 + $1", {Rounded, X}), [=, *this](Thread T) {
              float Addend = Subtracts ? -real(X, T) : real(X, T);
              return bitsOf(IsFused ? std::fma(real(A, T), real(B, T), Addend)
                                    : real(Rounded, T) + Addend);
            }};
  }

  bool IsFused;
  Value A, B, Other, Rounded;
};

Value wordOf(Generator &G, const Value &X) {
  Value Kept = pinned(G, X);
  return {fill("as<u32>($0)", {Kept}), Kept.Of};
}

IDIOM(shuffleOfProduct) {
  Product P(G);
  // A shuffle that reads its own lane still rounds the product. From LLVM 23 it may not, and only
  // stock Clang can say; execution-Fusion asks it.
  Value Moved =
      G.let(LLVM_VERSION_MAJOR >= 23 ? shuffled(G.pick({Up, Down, Xor}), P.Rounded, 1, G.width())
            : G.oneIn(3)             ? shuffled(G.pick({Up, Down, Xor}), P.Rounded, 0, G.width())
                                     : anyShuffle(G, P.Rounded),
            "float");
  Value Other = P.Other;
  if (G.oneIn(2))
    return wordOf(G, P.fusedWith(Moved, G.oneIn(2)));
  return wordOf(G,
                {fill("$0 - $1", {Moved, Other}), MEANS(bitsOf(real(Moved, T) - real(Other, T)))});
}

IDIOM(reduceSumOfProducts) {
  Product P(G);
  unsigned Width = G.width();
  Value Sum = G.let(P.fusedWith(shuffled(Xor, P.Rounded, 1, Width), false), "float");
  for (unsigned Distance = 2; Distance < Width; Distance *= 2) {
    Value Moved = shuffled(Xor, Sum, Distance, Width);
    Sum = G.let({fill("$0 + $1", {Sum, Moved}), MEANS(bitsOf(real(Sum, T) + real(Moved, T)))},
                "float");
  }
  return wordOf(G, Sum);
}

// The first step of a softmax.
IDIOM(reduceProductBelowMaximum) {
  Product P(G);
  unsigned Width = G.width();
  Value Best = P.Rounded;
  for (unsigned Distance = Width / 2; Distance != 0; Distance /= 2) {
    Value Moved = shuffled(Xor, Best, Distance, Width);
    Best = G.let({fill("__builtin_fmaxf($0, $1)", {Best, Moved}),
                  MEANS(bitsOf(std::fmax(real(Best, T), real(Moved, T))))},
                 "float");
  }
  return wordOf(G, P.fusedWith(Best, true));
}

} // namespace
} // namespace wavefold::test

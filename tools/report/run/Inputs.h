// Made-up arguments and memory for one launch. Every byte follows from the seed and its place, so
// a buffer needs no size, and both builds see the same data whatever they read first.
#pragma once

#include "tools/report/run/Signatures.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <optional>

namespace wavefold::run {

/// A number that follows from both, on any machine.
uint64_t mix(uint64_t Seed, uint64_t More);

struct Recipe {
  uint64_t Seed = 0;
  /// Every integer argument. With 0, each gets a value of its own.
  uint64_t Size = 0;
  enum Fillings {
    /// Integers that can be indices, and floats near 1.
    Tame,
    /// Integers that rise with their place, as the offsets of rows do.
    Rising,
    /// Integers up to 3, as flags, counts and keys are.
    Tiny,
    /// Integers of any bits, and floats of many magnitudes.
    Wide,
    /// The largest and smallest values, zeros, denormals, infinities and NaNs among others.
    Edges,
    /// One of the others for each buffer.
    Mixed
  } Filling = Tame;
  /// Whether the compiler was told that no float is infinite or a NaN.
  bool OnlyFinite = false;

  std::string str() const;
};

/// A buffer or a variable.
struct Area {
  std::string Name;
  /// Empty for a variable that the source gives a value.
  std::optional<TypeId> Type;
};

constexpr int64_t PageSize = 256;
using PageBytes = std::array<uint8_t, PageSize>;
/// The number of an area, and an offset in it.
using Place = std::pair<unsigned, int64_t>;

class Inputs {
public:
  Inputs(const Signatures &File, const Signature &Kernel, const Recipe &How);

  /// The bytes of each argument.
  std::vector<std::vector<uint8_t>> Arguments;

  /// Empty if no pointer lies near the address.
  std::optional<Place> placeOf(uint64_t Address) const;
  unsigned areaOfVariable(llvm::StringRef Symbol);
  const Area &area(unsigned Number) const { return Areas[Number]; }
  /// \p Start is a multiple of PageSize in an area that has a type.
  const PageBytes &page(Place Start);

  const Signatures &File;

private:
  void fill(llvm::MutableArrayRef<uint8_t> Bytes, const Area &Owner, int64_t Offset, uint64_t Seed,
            bool IsArgument);
  uint64_t integerArgument(uint64_t Random) const;
  unsigned areaNamed(const Area &Wanted);

  Recipe How;
  std::vector<Area> Areas;
  std::map<std::string, unsigned> AreaNumbers;
  std::map<Place, PageBytes> Pages;
};

} // namespace wavefold::run

#include "tools/report/run/Launches.h"

using namespace llvm;
using wavefold::executor::Dim3;

namespace wavefold::run {
namespace {

/// Sizes that depend on the GPU and on the kernel's launch bound.
enum : unsigned { Wave = 10'000, Bound };

struct Choice {
  unsigned X, Y, GridX, GridY;
  uint64_t Size;
  Recipe::Fillings Filling;
  unsigned Z = 1;
};

constexpr Choice Choices[ChosenLaunches] = {
    {256, 1, 2, 1, 256, Recipe::Tame},      {Wave, 1, 2, 1, 33, Recipe::Wide},
    {Wave, Bound, 1, 1, 256, Recipe::Tame}, {100, 1, 2, 1, 256, Recipe::Edges},
    {16, 16, 2, 2, 33, Recipe::Rising},     {33, 1, 1, 1, 4, Recipe::Tiny},
    {65, 2, 1, 1, 64, Recipe::Mixed},       {32, 4, 2, 1, 0, Recipe::Tame},
    {Bound, 1, 1, 1, 1024, Recipe::Wide},   {128, 1, 1, 1, 0, Recipe::Mixed},
    {32, 1, 1, 1, 1, Recipe::Tame},         {64, 1, 1, 1, 8, Recipe::Edges},
    {128, 1, 1, 1, 0, Recipe::Edges},       {8, 3, 1, 1, 16, Recipe::Rising, 4},
};

Choice choose(unsigned Number, uint64_t Seed) {
  if (Number < ChosenLaunches)
    return Choices[Number];
  auto Any = [&](unsigned Part) { return Choices[mix(Seed, Part) % ChosenLaunches]; };
  Choice Shape = Any(0);
  return {Shape.X, Shape.Y, 1, 1, Number % 3 ? 0 : Any(1).Size, Any(2).Filling, Shape.Z};
}

} // namespace

std::string PlannedLaunch::str() const {
  return "grid " + Grid.str() + ", block " + Block.str() + ", " + Data.str();
}

PlannedLaunch planLaunch(unsigned Number, uint64_t Seed, const Signature &Declared,
                         const executor::Kernel &Code, unsigned WaveSize) {
  Seed = mix(Seed, Number);
  Choice Chosen = choose(Number, Seed);
  unsigned Limit = std::max(Code.MaxThreads, 1u);
  std::array<unsigned, 3> Fixed{},
      Size = {Chosen.X == Wave ? WaveSize : Chosen.X, Chosen.Y, Chosen.Z};
  copy(Declared.Block, Fixed.begin());
  copy(Code.RequiredBlock, Fixed.begin());
  unsigned Room = Limit;
  for (unsigned Each : Fixed)
    Room /= std::max(Each, 1u);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    unsigned Step = Axis == 0 ? Declared.XMultiple : 1;
    Size[Axis] = Fixed[Axis]
                     ? Fixed[Axis]
                     : std::max<unsigned>(Step, alignDown(std::min(Size[Axis], Room), Step));
    Room /= Fixed[Axis] ? 1 : Size[Axis];
  }
  return {{Chosen.GridX, Chosen.GridY},
          {Size[0], Size[1], Size[2]},
          {Seed, Chosen.Size, Chosen.Filling}};
}

} // namespace wavefold::run

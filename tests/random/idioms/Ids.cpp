// Wave ids as people spell them, and expressions that only look as if they were uniform.
#include "tests/random/Generator.h"

namespace wavefold::test {
namespace {

Value threadIndex(Generator &G) {
  Dim3 Block = G.block();
  return G.pick<Value>(
      {{"threadIdx.x", MEANS(T.id().X)},
       {"threadIdx.x", MEANS(T.id().X)},
       {"flat", MEANS(T.flat())},
       {"wavefold::flat_thread_id()", MEANS(T.flat())},
       {"(threadIdx.x + 1)", MEANS(T.id().X + 1)},
       {"(threadIdx.y * 16 + threadIdx.x)", MEANS(T.id().Y * 16 + T.id().X)},
       {"(threadIdx.y * blockDim.x + threadIdx.x)", MEANS(T.id().Y * Block.X + T.id().X)},
       {"(blockIdx.x * blockDim.x + threadIdx.x)", MEANS(T.block() * Block.X + T.id().X)}});
}

Value waveLike(Generator &G) {
  Value Index = threadIndex(G), Data = G.word();
  unsigned Size = G.pick({G.waveSize(), G.waveSize(), 16u, 32u, 64u, 128u}), Wave = G.waveSize();
  return G.pick<Value>(
      {{fill("$0 / $1", {Index, Size}), MEANS(Index(T) / Size)},
       {fill("u32(int($0) / int($1))", {Index, Size}), MEANS(Index(T) / Size)},
       {fill("$0 & ~($1 - 1)", {Index, Size}), MEANS(Index(T) / Size * Size)},
       {fill("$0 & $1 * $2", {Index, Data, Size}), MEANS(Index(T) & Data(T) * Size)},
       {fill("u32($0 < $1)", {Index, Size}), MEANS(Index(T) < Size)},
       {"threadIdx.y", MEANS(T.id().Y)},
       {"threadIdx.z", MEANS(T.id().Z)},
       {"wavefold::wave_id()", MEANS(T.flat() / Wave)}});
}

IDIOM(idOfWave) {
  Value Id = waveLike(G);
  unsigned Factor = G.bits();
  return {fill("$0 * $1 + 1", {Id, Factor}), MEANS(Id(T) * Factor + 1)};
}

// A load through a uniform index is a scalar load, in which a false proof shows.
IDIOM(idIndexesLoad) {
  Value Id = waveLike(G);
  return {fill("in[$0 % 8]", {Id}), MEANS(T.Wave.In[Id(T) % 8])};
}

IDIOM(idGuardsStore) {
  Value Id = waveLike(G), X = G.word();
  G.storeIf({fill("$0 % 2 == 0", {Id}), MEANS(Id(T) % 2 == 0)}, X);
  return Id;
}

IDIOM(idOfLane) {
  Value Lane = G.laneLike(), X = G.word();
  unsigned Width = G.width();
  return G.pick<Value>({{fill("$0 + $1", {Lane, X}), MEANS(Lane(T) + X(T))},
                        {fill("$0 / $1", {Lane, Width}), MEANS(Lane(T) / Width)},
                        {fill("$0 % $1 * $2", {Lane, Width, X}), MEANS(Lane(T) % Width * X(T))}});
}

IDIOM(idOfBlock) {
  Dim3 Block = G.block();
  unsigned Waves = (Block.volume() + G.waveSize() - 1) / G.waveSize();
  return G.pick<Value>({{"wavefold::wave_count()", MEANS(Waves)},
                        {"u32(blockDim.x + 1024 * blockDim.y)", MEANS(Block.X + 1024 * Block.Y)}});
}

} // namespace
} // namespace wavefold::test

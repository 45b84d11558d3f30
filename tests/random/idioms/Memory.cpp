// LDS, atomics and fences within a wave. Generator::passBetweenWaves has those between waves.
#include "tests/random/Generator.h"

using wavefold::executor::lanes;

namespace wavefold::test {
namespace {

constexpr char WaveBarrier[] = "wavefold::wave_barrier();";

Value broadcast(Generator &G) {
  Value X = G.varying();
  unsigned Leader = G.below(G.reach());
  return {fill("__shfl($0, $1)", {X, Leader}), MEANS(permute(T, X.Of, MEANS(Leader)))};
}

Value loadAt(Generator &G, const Value &Index) {
  return G.let({fill("in[$0 % 8]", {Index}), MEANS(T.Wave.In[Index(T) % 8])});
}

IDIOM(memoryExchangeInLds) {
  Value X = G.varying();
  unsigned Flip = G.below(G.waveSize());
  Value Active = G.let({"__ballot(1)", MEANS(T.exec())}, "u64");
  G.line("lds[flat] = " + X.Text + "; " + WaveBarrier);
  Value Got = G.let({fill("$0 >> (__lane_id() ^ $1) & 1 ? lds[flat ^ $1] : 5", {Active, Flip}),
                     MEANS(T.exec() >> (T.Lane ^ Flip) & 1 ? X(T.at(T.Lane ^ Flip)) : 5)});
  G.line(WaveBarrier);
  return Got;
}

IDIOM(memoryAtomicSum) {
  Value X = G.word();
  // Its own words, as the two sides of a branch may run together.
  std::string Sums = fill("sums$0", {G.below(1 << 30)}), Slot = Sums + "[flat / warpSize]";
  G.line("__shared__ u32 " + Sums + "[32];");
  G.line(Slot + " = 0; " + WaveBarrier);
  G.line("__atomic_fetch_add(&" + Slot + ", " + X.Text + ", __ATOMIC_RELAXED); " + WaveBarrier);
  Value Sum = G.let({Slot, [X](Thread T) {
                       uint64_t Total = 0;
                       for (unsigned Lane : lanes(T.exec()))
                         Total += X(T.at(Lane));
                       return Total;
                     }});
  G.line(WaveBarrier);
  return Sum;
}

IDIOM(memoryLoadAfterFence) {
  Value Index = broadcast(G);
  G.line(G.pick({R"(__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");)",
                 R"(__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");)"}));
  return loadAt(G, Index);
}

// A value may be uniform in each turn of a loop, and differ between lanes after it.
IDIOM(memoryLoadAtWord) { return loadAt(G, G.word()); }

IDIOM(memoryLoadBetweenBroadcasts) {
  Value Addend = G.let(broadcast(G)), Index = G.let(broadcast(G));
  return G.let(
      {fill("$0 + in[$1 % 8]", {Addend, Index}), MEANS(Addend(T) + T.Wave.In[Index(T) % 8])});
}

} // namespace
} // namespace wavefold::test

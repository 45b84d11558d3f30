#include "backend-passes/lanes/MovePlan.h"

#include "llvm/ADT/StringExtras.h"
#include <map>
#include <mutex>

using namespace llvm;

namespace wavefold {
namespace {

constexpr unsigned InstructionCost = 10;
/// A masked move ties its result to its old operand, which often costs a copy later.
constexpr unsigned TiedCost = 2;
/// The search tries at most this many moves, those that serve the most lanes.
constexpr unsigned MaxCandidates = 24;

struct Candidate {
  Move Chosen;
  /// The lanes that it gives what they want.
  LaneMask Serves;
};

template <class Visitor> void forEachLane(LaneMask Lanes, Visitor Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(countr_zero(Lanes));
}

class Planner {
public:
  Planner(const Permutation &Wanted, const Target &GPU)
      : Wanted(Wanted), LanesThatMatter(lanesThatMatter(Wanted)), GPU(GPU) {}

  std::optional<MovePlan> run(bool MaySwap) {
    for (const MoveKind &Kind : allMoves())
      if (Kind.Emitted != MoveKind::Swizzle && (MaySwap || Kind.Emitted != MoveKind::Swap) &&
          (!Kind.IsAvailable || (GPU.*Kind.IsAvailable)()))
        addCandidates(Kind);
    narrowCandidates();
    // A shorter plan is always the better one, and far quicker to find.
    for (unsigned Length = 0; Length <= MaxVectorInstructions && !Best; ++Length)
      search(LanesThatMatter, Length, 0);
    return Best ? Best : swizzle();
  }

  /// The last resort: it uses the LDS pipe, but needs no address.
  std::optional<MovePlan> swizzle() {
    const MoveKind &Kind = allMoves().back();
    for (uint64_t P = Kind.Parameters.First; P <= Kind.Parameters.Last && !Best; ++P)
      if (unsigned First = countr_zero(LanesThatMatter);
          Kind.Source(P, First) == Wanted[First] && served({&Kind, P}) == LanesThatMatter)
        record({&Kind, P}, (MaxVectorInstructions + 3) * InstructionCost);
    return Best;
  }

private:
  LaneMask served(const Move &M) const {
    LaneMask Lanes = 0;
    forEachLane(LanesThatMatter,
                [&](unsigned L) { Lanes |= M.source(L) == Wanted[L] ? laneBit(L) : 0; });
    return Lanes;
  }

  /// Gives each selector to the first lane that can use it, trying \p Preferred lanes first.
  Move fitSelectors(const MoveKind &Kind, LaneMask Preferred) const {
    unsigned Period = Kind.Parameters.Period, Taken = 0;
    Move Fitted{&Kind, 0};
    for (LaneMask Lanes : {Preferred, LanesThatMatter})
      forEachLane(Lanes, [&](unsigned Lane) {
        unsigned Position = Lane % Period;
        uint64_t Selector = uint64_t(Wanted[Lane] & (Period - 1)) << Position * Log2_32(Period);
        if (!(Taken >> Position & 1) && Kind.Source(Selector, Lane) == Wanted[Lane]) {
          Fitted.Parameter |= Selector;
          Taken |= 1u << Position;
        }
      });
    return Fitted;
  }

  void addCandidates(const MoveKind &Kind) {
    if (!Kind.Parameters.Period) {
      for (uint64_t P = Kind.Parameters.First; P <= Kind.Parameters.Last; ++P)
        if (LaneMask Lanes = served({&Kind, P}); Lanes || !Kind.vectorInstructions())
          Candidates.push_back({{&Kind, P}, Lanes});
      return;
    }
    // Lanes that keep their own value need no selector, so they choose last.
    LaneMask Unserved = LanesThatMatter & ~served({&allMoves().front(), 0});
    while (true) {
      Move Fitted = fitSelectors(Kind, Unserved);
      LaneMask Lanes = served(Fitted);
      if (!(Lanes & Unserved))
        return;
      Candidates.push_back({Fitted, Lanes});
      Unserved &= ~Lanes;
    }
  }

  static unsigned costOf(const MoveKind &Kind) {
    return Kind.vectorInstructions() * InstructionCost + Kind.overhead();
  }

  /// Drops each move that a cheaper one can stand in for, and then the least useful.
  void narrowCandidates() {
    auto Rank = [](const Candidate &C) {
      return std::tuple(-popcount(C.Serves), costOf(*C.Chosen.Kind), C.Chosen.Kind,
                        C.Chosen.Parameter);
    };
    sort(Candidates, [&](const Candidate &A, const Candidate &B) { return Rank(A) < Rank(B); });
    SmallVector<Candidate> Kept;
    LaneMask Unserved = LanesThatMatter;
    for (const Candidate &C : Candidates) {
      auto Replaces = [&](const Candidate &Other) {
        return !(C.Serves & ~Other.Serves) &&
               costOf(*Other.Chosen.Kind) <= costOf(*C.Chosen.Kind) &&
               Other.Chosen.Kind->vectorInstructions();
      };
      // A move that serves few lanes may be the only one to serve them.
      unsigned Room = C.Serves & Unserved ? MaxCandidates : MaxCandidates / 2;
      if (!C.Chosen.Kind->vectorInstructions() || (Kept.size() < Room && none_of(Kept, Replaces))) {
        Kept.push_back(C);
        Unserved &= ~C.Serves;
      }
    }
    Candidates = std::move(Kept);
  }

  /// The rows and banks that take in most of \p Open, and none of it that \p C gets wrong.
  static WriteMask widestMask(const Candidate &C, LaneMask Open) {
    WriteMask Widest{0, 0};
    for (unsigned Rows = 15; Rows > 0; --Rows) {
      WriteMask Mask{Rows, 0};
      for (unsigned Bank = 1; Bank < 16; Bank <<= 1)
        if (!(WriteMask{Rows, Bank}.lanes() & Open & ~C.Serves))
          Mask.Banks |= Bank;
      if (popcount(Mask.lanes() & Open) > popcount(Widest.lanes() & Open))
        Widest = Mask;
    }
    return Widest;
  }

  /// Chooses layers from the top down, for the lanes that no higher layer covers.
  void search(LaneMask Open, unsigned Budget, unsigned Cost) {
    bool IsOldOperand = !Stack.empty() && Stack.back().Written;
    for (const Candidate &C : Candidates) {
      const MoveKind &Kind = *C.Chosen.Kind;
      unsigned Length = Kind.vectorInstructions(), Total = Cost + costOf(Kind);
      if (Length > Budget || (Best && Total >= Best->Cost))
        continue;
      if (!(Open & ~C.Serves)) {
        // DPP overwrites its old operand in place, so a word that no move produced is copied.
        bool Copies = IsOldOperand && !Length;
        if (Length + Copies <= Budget)
          record(C.Chosen, Total + Copies * InstructionCost);
        continue;
      }
      if (!(Open & C.Serves))
        continue;
      if (Kind.Emitted == MoveKind::DPP16 && Length < Budget)
        if (WriteMask Mask = widestMask(C, Open); Mask.Banks)
          descend({C.Chosen, Mask.lanes(), Mask}, Open, Budget - Length, Total + TiedCost);
      if (Length < Budget)
        descend({C.Chosen, Open & C.Serves, std::nullopt}, Open, Budget - Length - 1,
                Total + MovePlan::SelectCost);
    }
  }

  void descend(const MovePlan::Layer &Top, LaneMask Open, unsigned Budget, unsigned Cost) {
    Stack.push_back(Top);
    search(Open & ~Top.Lanes, Budget, Cost);
    Stack.pop_back();
  }

  void record(const Move &Bottom, unsigned Cost) {
    if (Best && Cost >= Best->Cost)
      return;
    Best = MovePlan{{{Bottom, ~LaneMask(0), std::nullopt}}, Cost};
    append_range(Best->Layers, reverse(Stack));
  }

  const Permutation &Wanted;
  const LaneMask LanesThatMatter;
  const Target &GPU;
  SmallVector<Candidate> Candidates;
  SmallVector<MovePlan::Layer, 4> Stack;
  std::optional<MovePlan> Best;
};

enum class Repertoire { All, WithoutSwaps, OnlySwizzle };

const MovePlan *findOnce(const Permutation &Wanted, const Target &GPU, Repertoire Moves) {
  // A linker may optimise on several threads.
  static std::mutex Lock;
  static std::map<std::tuple<const Target *, Repertoire, Permutation>, std::optional<MovePlan>>
      Known;
  std::lock_guard<std::mutex> Guard(Lock);
  auto [Entry, IsNew] = Known.try_emplace({&GPU, Moves, Wanted});
  std::optional<MovePlan> &Plan = Entry->second;
  if (IsNew) {
    Planner Search(Wanted, GPU);
    Plan =
        Moves == Repertoire::OnlySwizzle ? Search.swizzle() : Search.run(Moves == Repertoire::All);
    // The search is not trusted with the user's values.
    if (Plan &&
        !std::equal(Wanted.begin(), Wanted.end(), Plan->performs().begin(),
                    [](int Asked, int Given) { return Asked == ReadsAnything || Asked == Given; }))
      Plan.reset();
  }
  return Plan ? &*Plan : nullptr;
}

} // namespace

const MovePlan *MovePlan::find(const Permutation &Wanted, const Target &GPU, bool MaySwap) {
  return findOnce(Wanted, GPU,
                  MaySwap && GPU.hasPermlaneSwap() ? Repertoire::All : Repertoire::WithoutSwaps);
}

const MovePlan *MovePlan::findSwizzle(const Permutation &Wanted, const Target &GPU) {
  return findOnce(Wanted, GPU, Repertoire::OnlySwizzle);
}

Price MovePlan::price(bool Folds, bool IsFull) const {
  if (isOnly(MoveKind::Swizzle))
    return OneLds;
  // A select merges each layer but the first, unless it is written over a word that a move produced.
  unsigned Count =
      Layers.size() > 1 && Layers[1].Written && !Layers[0].Chosen.Kind->vectorInstructions();
  for (const Layer &L : Layers) {
    const MoveKind &Kind = *L.Chosen.Kind;
    bool SavesZeroing = IsFull && Kind.Emitted == MoveKind::Permlane64;
    Count += Kind.vectorInstructions() - SavesZeroing + (&L != Layers.begin() && !L.Written);
  }
  return OneVector * (Count - (Folds && (isOnly(MoveKind::DPP16) || isOnly(MoveKind::ReadLane))));
}

Permutation MovePlan::performs() const {
  Permutation Result;
  for (const Layer &L : Layers)
    forEachLane(L.Lanes, [&](unsigned Lane) { Result[Lane] = L.Chosen.source(Lane); });
  return Result;
}

Value *MovePlan::emit(WaveBuilder &Builder, Value *Word, bool IsFull) const {
  assert(Layers.front().Lanes == ~LaneMask(0) && "the bottom layer must write every lane");
  Value *Result = emitMove(Builder, Layers.front().Chosen, Word, IsFull);
  for (const Layer &L : drop_begin(Layers)) {
    if (L.Written) {
      Result = emitMove(Builder, L.Chosen, Word, IsFull, *L.Written, Result);
    } else {
      Value *Moved = emitMove(Builder, L.Chosen, Word, IsFull);
      Result = Builder.CreateSelect(Builder.isLaneIn(L.Lanes), Moved, Result);
    }
  }
  return Result;
}

std::string MovePlan::describe() const {
  return join(map_range(Layers, [](const Layer &L) -> StringRef { return L.Chosen.Kind->Name; }),
              " and ");
}

} // namespace wavefold

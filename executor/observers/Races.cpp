#include "executor/observers/Races.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

constexpr unsigned MaxWavesInBlock = 32, MaxOpenWords = 4096;

/// A bit for each byte in which two words differ.
unsigned differingBytes(uint32_t A, uint32_t B) {
  uint32_t Bits = A ^ B;
  return bool(Bits & 0xff) | bool(Bits & 0xff00) << 1 | bool(Bits & 0xff0000) << 2 |
         bool(Bits >> 24) << 3;
}

/// What one wave has done to some bytes of a word since the last barrier.
struct Touch {
  const Instruction *At;
  uint32_t Value, Time;
  /// The word's touch before this one, or 0.
  uint32_t Earlier;
  uint8_t Wave, Mask;
  enum Kinds : uint8_t { Read, Write, Atomic } Kind;
  /// The bytes that held Value each time, and for a read, would have without the other waves.
  uint8_t Steady;
};

struct WordHistory {
  /// The lists are those of this stretch between barriers.
  uint64_t Stretch = 0;
  uint32_t Reads = 0, Writes = 0;
  /// What the word holds, what it held at the barrier, and which bytes of each were ever written.
  uint32_t Now = 0, AtBarrier = 0;
  uint8_t Known = 0, KnownAtBarrier = 0;
  /// The bytes for which writes have raced, and the place of that race in the log.
  uint8_t Contested = 0;
  uint32_t Contest = 0;
};

/// For each wave, the time up to which its accesses are known to have happened.
using Knowledge = std::array<uint32_t, MaxWavesInBlock>;

class RaceFinder : public Observer {
public:
  explicit RaceFinder(RaceLog &Log) : Log(Log) {}

  void startBlock(unsigned Waves) override {
    Words.clear();
    Clocks.resize(Waves);
    passBarrier();
    Barriers = 0;
  }

  void passBarrier() override {
    ++Stretch;
    ++Barriers;
    Touches.resize(1);
    Released.clear();
    for (auto [Index, Known] : enumerate(Clocks)) {
      Known.fill(0);
      Known[Index] = 1;
    }
  }

  void access(Wave &W, const Instruction &I, const MemoryUse &Use) override {
    if (Clocks.size() == 1)
      return;
    Touch::Kinds Kind = !Use.Writes ? Touch::Read : Use.Reads ? Touch::Atomic : Touch::Write;
    SmallVector<uint64_t, MaxLanes> Signals;
    forEachLdsWord(W, Use, [&](uint32_t Address, unsigned Mask, unsigned, int) {
      bool IsFlag = Log.Flags.contains(Address);
      if (IsFlag || Kind == Touch::Atomic)
        Signals.push_back(Address);
      if (!IsFlag)
        touch(W, Address,
              {&I, 0, Clocks[W.Index][W.Index], 0, uint8_t(W.Index), uint8_t(Mask), Kind, 0});
    });
    if (Kind == Touch::Atomic && Use.Kind != Space::Lds)
      for (unsigned Lane : W.activeLanes())
        if (Use.spaceOf(Lane) == Space::Global)
          Signals.push_back(Use.Addresses[Lane]);
    if (!Signals.empty())
      synchronise(W.Index, Signals, /*Acquires=*/I.Results != 0, /*Releases=*/Use.Writes);
  }

private:
  /// A fence of the block's scope leaves no trace, so any atomic may order what is around it. One that
  /// returns nothing tells its wave nothing.
  void synchronise(unsigned Wave, ArrayRef<uint64_t> Signals, bool Acquires, bool Releases) {
    Knowledge &Own = Clocks[Wave];
    auto Learn = [&](Knowledge &Into, const Knowledge &From) {
      for (size_t Index = 0; Index < Clocks.size(); ++Index)
        Into[Index] = std::max(Into[Index], From[Index]);
    };
    for (uint64_t Address : Signals) {
      Knowledge &Left = Released[Address];
      if (Acquires)
        Learn(Own, Left);
      if (Releases)
        Learn(Left, Own);
    }
    Own[Wave] += Releases;
  }

  WordHistory &historyOf(uint32_t Address) {
    if (Address / 4 >= Words.size())
      Words.resize(Address / 2 + 1);
    WordHistory &Word = Words[Address / 4];
    if (std::exchange(Word.Stretch, Stretch) != Stretch) {
      Word.Reads = Word.Writes = 0;
      Word.AtBarrier = Word.Now;
      Word.KnownAtBarrier = Word.Known;
    }
    return Word;
  }

  void touch(Wave &W, uint32_t Address, Touch New) {
    WordHistory &Word = historyOf(Address);
    if (New.Kind != Touch::Read) {
      unsigned First = countr_zero(New.Mask), Count = popcount(New.Mask);
      copyBytes(reinterpret_cast<uint8_t *>(&Word.Now) + First,
                W.Lds.find(Address + First, Count, nullptr, false), Count);
      Word.Known |= New.Mask;
    }
    New.Value = Word.Now;
    if (New.Kind == Touch::Write) {
      New.Steady = New.Mask;
      Word.Contested &= Word.Writes ? 15 : ~New.Mask;
    } else if (New.Kind == Touch::Read) {
      New.Steady = Word.KnownAtBarrier & ~differingBytes(Word.Now, Word.AtBarrier);
      for (const Touch *Each = &Touches[Word.Writes]; Each->At; Each = &Touches[Each->Earlier])
        if (Each->Kind == Touch::Write && isBefore(*Each, New)) {
          New.Steady |= Each->Mask & ~differingBytes(Word.Now, Each->Value);
          Log.ReliesOnAtomics |= Each->Wave != New.Wave;
        }
    }
    if (New.Kind != Touch::Write && Word.Contested & New.Mask)
      leaveOpen(Log.Races.begin()[Word.Contest].second, W, Address,
                {Word.Contested, Race::Bytes::Nobody});

    for (uint32_t List : {Word.Writes, New.Kind == Touch::Write ? Word.Reads : 0})
      for (const Touch *Each = &Touches[List]; Each->At; Each = &Touches[Each->Earlier])
        if (unsigned Mask = racingBytes(*Each, New))
          report(W, Address, Mask, *Each, New);
    remember(New.Kind == Touch::Read ? Word.Reads : Word.Writes, New);
  }

  bool isBefore(const Touch &Old, const Touch &New) const {
    return Old.Time <= Clocks[New.Wave][Old.Wave];
  }

  /// Where a byte holds one value whichever comes first, the order cannot matter.
  unsigned racingBytes(const Touch &Old, const Touch &New) const {
    if (Old.Wave == New.Wave || (Old.Kind != Touch::Write && New.Kind != Touch::Write))
      return 0;
    unsigned Mask =
        Old.Mask & New.Mask & ~(Old.Steady & New.Steady & ~differingBytes(Old.Value, New.Value));
    if (!Mask || !isBefore(Old, New))
      return Mask;
    Log.ReliesOnAtomics = true;
    return 0;
  }

  /// Touches of one kind by one wave become one, so a list stays short.
  void remember(uint32_t &List, Touch New) {
    // A wave reads in one go unless it polls, so its earlier reads are at the front.
    for (Touch *Each = &Touches[List]; Each->At; Each = &Touches[Each->Earlier]) {
      if (Each->Wave != New.Wave && New.Kind == Touch::Read)
        break;
      if (Each->Wave == New.Wave && Each->Kind == New.Kind && Each->Mask == New.Mask) {
        New.Steady &= Each->Steady & ~differingBytes(Each->Value, New.Value);
        New.Earlier = Each->Earlier;
        *Each = New;
        return;
      }
    }
    New.Earlier = std::exchange(List, Touches.size());
    Touches.push_back(New);
  }

  void report(const Wave &W, uint32_t Address, uint8_t Mask, Touch Write, Touch Other) {
    if (Other.Kind == Touch::Write &&
        (Write.Kind != Touch::Write || Other.At->Offset < Write.At->Offset))
      std::swap(Write, Other);
    bool BothWrite = Other.Kind != Touch::Read;
    auto *Found = Log.Races
                      .insert({{Write.At, Other.At},
                               {{{{Write.At, Write.Wave, true}, {Other.At, Other.Wave, BothWrite}}},
                                W.Block,
                                Address + countr_zero(Mask),
                                decltype(Race::Open)()}})
                      .first;
    leaveOpen(Found->second, W, Address, {Mask, BothWrite ? Race::Bytes::Nobody : Write.Wave});
    if (BothWrite) {
      Words[Address / 4].Contested |= Mask;
      Words[Address / 4].Contest = Found - Log.Races.begin();
    }
  }

  void leaveOpen(Race &By, const Wave &W, uint32_t Address, Race::Bytes Which) const {
    if (By.Open.size() < MaxOpenWords)
      By.Open[{W.Block, Barriers, Address}].add(Which);
  }

  RaceLog &Log;
  uint64_t Stretch = 0;
  unsigned Barriers = 0;
  std::vector<WordHistory> Words;
  /// The first stands for none.
  std::vector<Touch> Touches;
  std::vector<Knowledge> Clocks;
  /// By the address of an atomic or a flag.
  DenseMap<uint64_t, Knowledge> Released;
};

} // namespace

std::unique_ptr<Observer> findRaces(RaceLog &Log) { return std::make_unique<RaceFinder>(Log); }

} // namespace wavefold::executor

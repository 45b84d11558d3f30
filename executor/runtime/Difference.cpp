#include "executor/runtime/Difference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// The word of Size bytes around Address, in both builds.
struct Word {
  Word(const Region &Owner, const Snapshot &Other, uint64_t Address, unsigned Size)
      : Offset(alignDown(Address - Owner.Address, Size)) {
    Size = std::min<uint64_t>(Size, Owner.Size - Offset);
    std::memcpy(&Ours, Owner.Bytes + Offset, Size);
    Theirs = Ours;
    Other.overlay(Owner.Address + Offset, &Theirs, Size);
  }
  uint64_t Offset, Theirs, Ours = 0;
};

void showValue(raw_ostream &Out, const char *Build, uint32_t Bits) {
  Out << format("\n  %s 0x%08x (as int %d, as float %.9g)", Build, Bits, Bits,
                bit_cast<float>(Bits));
}

} // namespace

std::optional<std::string> compareMemory(const GlobalMemory &Memory, const Snapshot &Theirs,
                                         const ModulePair &Modules, ArrayRef<uint64_t> Pointers) {
  uint64_t Count = 0, First = 0;
  Theirs.forEachDifference([&](uint64_t Address) {
    // A variable that only the program's build has kept is no result.
    if (Modules.Ours.holds(Address) && !Modules.matchAt(Address))
      return;
    Word Pointer(*Memory.regionAt(Address), Theirs, Address, 8);
    if (!Modules.pointToSamePlace(Pointer.Ours, Pointer.Theirs) && Count++ == 0)
      First = Address;
  });
  if (Count == 0)
    return std::nullopt;

  const Region &Owner = *Memory.regionAt(First);
  Word Shown(Owner, Theirs, First, 4);
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "the builds differ in " << Count << (Count == 1 ? " byte" : " bytes") << ", first ";
  if (const ModulePair::Match *Variable = Modules.matchAt(First))
    Out << "at offset " << int64_t(Shown.Offset - Variable->Ours.Offset) << " of the variable '"
        << sourceName(Variable->Name) << "'";
  else
    Out << Memory.describe(Owner.Address + Shown.Offset);
  if (const auto *Into = find_if(Pointers, [&](uint64_t Each) { return Owner.holds(Each, 1); });
      Into != Pointers.end() && !Modules.Ours.holds(First))
    Out << ", which argument " << Into - Pointers.begin() + 1 << " points into";
  showValue(Out, "program:", Shown.Ours);
  showValue(Out, "against:", Shown.Theirs);
  return Text;
}

std::optional<std::string> comparePrinted(const Printed &Ours, const Printed &Theirs) {
  for (auto [Our, Their] : zip_equal(Ours, Theirs)) {
    if (Our == Their)
      continue;
    size_t Same =
        std::mismatch(Our.begin(), Our.end(), Their.begin(), Their.end()).first - Our.begin();
    size_t Start = StringRef(Our).take_front(Same).rfind('\n') + 1;
    auto Line = [&](StringRef Text) { return Text.substr(Start).split('\n').first.str(); };
    return "the builds print different text\n  program: " + Line(Our) +
           "\n  against: " + Line(Their);
  }
  return std::nullopt;
}

} // namespace wavefold::runtime

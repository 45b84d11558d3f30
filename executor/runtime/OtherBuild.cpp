#include "executor/runtime/OtherBuild.h"

#include "executor/runtime/FatBinary.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace wavefold::executor;

namespace wavefold::runtime {
namespace {

/// Symbols with one stem are in the order of their addresses.
StringMap<std::map<uint64_t, StringRef>> symbolsByStem(const Module &Owner) {
  StringMap<std::map<uint64_t, StringRef>> Result;
  for (const auto &[Name, Each] : Owner.Code.symbols())
    if (Each.Size != 0)
      Result[stemOf(Name)][Each.Offset] = Name;
  return Result;
}

/// In the order in which the host's code names them, and so registers them.
std::vector<StringRef> kernelsWithStem(const Module &Owner, StringRef Stem, StringRef HostFile) {
  std::vector<StringRef> Names;
  for (StringRef Name : Owner.Code.kernels().keys())
    if (stemOf(Name) == Stem)
      Names.push_back(Name);
  sort(Names, [&](StringRef A, StringRef B) { return HostFile.find(A) < HostFile.find(B); });
  return Names;
}

bool takeSameArguments(const Kernel &First, const Kernel &Second) {
  ArrayRef<Parameter> Left = First.explicitParameters(), Right = Second.explicitParameters();
  return std::equal(Left.begin(), Left.end(), Right.begin(), Right.end(),
                    [](const Parameter &A, const Parameter &B) { return A.Size == B.Size; });
}

} // namespace

std::string sourceName(StringRef Symbol) { return demangle(stemOf(Symbol)); }

ModulePair::ModulePair(Device &Gpu, const Module &Ours, const Module &Theirs)
    : Ours(Ours), Theirs(Theirs) {
  auto TheirSymbols = symbolsByStem(Theirs);
  for (const auto &[Stem, Namesakes] : symbolsByStem(Ours))
    for (auto [Our, Their] : zip(Namesakes, TheirSymbols[Stem]))
      Matches[Our.first] = {Our.second, Ours.Code.symbols().at(Our.second),
                            Theirs.Code.symbols().at(Their.second)};

  const Region *Mapped = Gpu.Memory.regionAt(Theirs.address());
  Region Image = Mapped ? *Mapped : Theirs.region(Region::Internal);
  for (const auto &[Offset, Each] : Matches) {
    if (!Each.Ours.IsVariable || !Each.Theirs.IsVariable)
      continue;
    if (Each.Ours.Size != Each.Theirs.Size ||
        Ours.Code.initialValue(Each.Ours) != Theirs.Code.initialValue(Each.Theirs))
      Gpu.report(FoundFault, "the builds differ in the size or first value of the variable '" +
                                 sourceName(Each.Name) + "'");
    Image.Aliases[Theirs.address() + Each.Theirs.Offset] = {
        std::min(Each.Ours.Size, Each.Theirs.Size), Ours.address() + Offset};
  }
  Gpu.Memory.map(Image);
}

const ModulePair::Match *ModulePair::matchAt(uint64_t Address) const {
  uint64_t Offset = Address - Ours.address();
  auto After = Matches.upper_bound(Offset);
  if (After == Matches.begin())
    return nullptr;
  const auto &[Start, Found] = *std::prev(After);
  return Offset - Start < Found.Ours.Size ? &Found : nullptr;
}

uint64_t ModulePair::toTheirs(uint64_t Address) const {
  const Match *Found = matchAt(Address);
  return Found ? Address - Ours.address() - Found->Ours.Offset + Theirs.address() +
                     Found->Theirs.Offset
               : Address;
}

bool ModulePair::pointToSamePlace(uint64_t OurWord, uint64_t TheirWord) const {
  if (!Ours.holds(OurWord) || !Theirs.holds(TheirWord))
    return false;
  if (matchAt(OurWord))
    return toTheirs(OurWord) == TheirWord;
  // A string literal has no symbol.
  auto TextAt = [](const Module &Owner, uint64_t Address) {
    StringRef Image(reinterpret_cast<const char *>(Owner.Image), Owner.Code.imageSize());
    return Image.substr(Address - Owner.address()).split('\0').first;
  };
  return TextAt(Ours, OurWord) == TextAt(Theirs, TheirWord);
}

OtherBuild::OtherBuild(Device &Gpu) : Gpu(Gpu) {
  for (const std::string &Path : Gpu.Options.Against) {
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!File)
      Gpu.stop(CannotRun, Path + ": " + File.getError().message());
    auto Bundles = findBundles(*Files.emplace_back(std::move(*File)));
    if (!Bundles)
      Gpu.stop(CannotRun, Path + ": " + toString(Bundles.takeError()));
    for (StringRef Bytes : *Bundles)
      Binaries.push_back({Path, Files.back()->getBuffer(), Bytes, nullptr});
  }
}

Counterpart OtherBuild::find(const DeviceSymbol &Kernel) {
  auto [Entry, IsNew] = Found.try_emplace({Kernel.Owner, Kernel.Name});
  if (IsNew)
    Entry->second = search(Kernel);
  return Entry->second;
}

Counterpart OtherBuild::search(const DeviceSymbol &Kernel) {
  const Module &Ours = Gpu.load(*Kernel.Owner);
  unsigned Skipped = 0;
  for (auto &[Path, File, Bytes, Theirs] : Binaries) {
    if (!Theirs)
      if (Error Failure = Module::load(Bytes, Gpu.gpu()).moveInto(Theirs))
        Gpu.stop(CannotRun, Path + ": " + toString(std::move(Failure)));
    for (StringRef Name : kernelsWithStem(*Theirs, stemOf(Kernel.Name), File)) {
      if (Skipped++ < Kernel.Namesakes)
        continue;
      auto Entry = Theirs->Code.kernels().find(Name);
      if (!takeSameArguments(Entry->second, Ours.Code.kernels().at(Kernel.Name)))
        Gpu.stop(CannotRun, Path + ": its '" + sourceName(Name) + "' takes other arguments");
      auto Pair = Pairs.try_emplace({&Ours, Theirs.get()}, Gpu, Ours, *Theirs).first;
      return {&Pair->second, &Entry->second};
    }
  }
  Gpu.stop(CannotRun, "the other build has no kernel '" + sourceName(Kernel.Name) + "'");
}

} // namespace wavefold::runtime

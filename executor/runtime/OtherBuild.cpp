#include "executor/runtime/OtherBuild.h"

#include "executor/runtime/FatBinary.h"

#include "llvm/Demangle/Demangle.h"

#include <dlfcn.h>
#include <link.h>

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
  for (const std::string &Path : Gpu.Options.Against)
    if (std::error_code Failure =
            sys::fs::getUniqueID(Path, Files.emplace_back(File{Path, {}}).Identity))
      Gpu.stop(CannotRun, Path + ": " + Failure.message());
}

std::optional<Counterpart> OtherBuild::find(const DeviceSymbol &Kernel) {
  if (!Kernel.Owner->Copy.empty())
    return std::nullopt;
  auto [Entry, IsNew] = Found.try_emplace({Kernel.Owner, Kernel.Name});
  if (IsNew)
    Entry->second = search(Kernel);
  return Entry->second;
}

const OtherBuild::File *OtherBuild::sharedFileOf(const FatBinary &Ours) {
  auto [Known, IsNew] = SharedFiles.try_emplace(&Ours);
  Dl_info Unused;
  link_map *Object = nullptr;
  sys::fs::UniqueID Identity;
  if (IsNew &&
      dladdr1(Ours.Bytes.data(), &Unused, reinterpret_cast<void **>(&Object), RTLD_DL_LINKMAP) &&
      !sys::fs::getUniqueID(*Object->l_name ? Object->l_name : "/proc/self/exe", Identity))
    for (const File &Each : Files)
      if (Each.Identity == Identity)
        Known->second = &Each;
  return Known->second;
}

void OtherBuild::read(File &Next) {
  auto Contents =
      MemoryBuffer::getFile(Next.Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!Contents)
    Gpu.stop(CannotRun, Next.Path + ": " + Contents.getError().message());
  Next.Contents = std::move(*Contents);
  auto Bundles = findBundles(*Next.Contents);
  if (!Bundles)
    Gpu.stop(CannotRun, Next.Path + ": " + toString(Bundles.takeError()));
  for (StringRef Bytes : *Bundles)
    Next.Binaries.push_back({Bytes, nullptr});
}

const Module &OtherBuild::load(Binary &Theirs, StringRef Path) {
  if (!Theirs.Loaded)
    if (Error Failure = Module::load(Theirs.Bytes, Gpu.gpu()).moveInto(Theirs.Loaded))
      Gpu.stop(CannotRun, Path + ": " + toString(std::move(Failure)));
  return *Theirs.Loaded;
}

Counterpart OtherBuild::pairUp(const DeviceSymbol &Kernel, const Module &Theirs, StringRef Name) {
  const Module &Ours = Gpu.load(*Kernel.Owner);
  const executor::Kernel &Entry = Theirs.Code.kernels().at(Name);
  if (!takeSameArguments(Entry, Ours.Code.kernels().at(Kernel.Name)))
    Gpu.stop(CannotRun, "the other build's '" + sourceName(Name) + "' takes other arguments");
  return {&Pairs.try_emplace({&Ours, &Theirs}, Gpu, Ours, Theirs).first->second, &Entry};
}

// Libraries that both builds use can hold gigabytes of code, so they are never searched.
Counterpart OtherBuild::search(const DeviceSymbol &Kernel) {
  if (const File *Shared = sharedFileOf(*Kernel.Owner)) {
    Binary &Copy = Copies[Kernel.Owner];
    Copy.Bytes = Kernel.Owner->Bytes;
    return pairUp(Kernel, load(Copy, Shared->Path), Kernel.Name);
  }
  auto ToSkip =
      count_if(Kernel.Namesakes, [&](const FatBinary *Each) { return !sharedFileOf(*Each); });
  for (File &Next : Files) {
    if (any_of(Gpu.Binaries, [&](const FatBinary &Each) { return sharedFileOf(Each) == &Next; }))
      continue;
    if (!Next.Contents)
      read(Next);
    for (Binary &Each : Next.Binaries) {
      const Module &Theirs = load(Each, Next.Path);
      for (StringRef Name :
           kernelsWithStem(Theirs, stemOf(Kernel.Name), Next.Contents->getBuffer()))
        if (ToSkip-- == 0)
          return pairUp(Kernel, Theirs, Name);
    }
  }
  Gpu.stop(CannotRun, "the other build has no kernel '" + sourceName(Kernel.Name) + "'");
}

} // namespace wavefold::runtime

// After Clang's ClangOffloadBundler page. LLVM's own reader is in version 22 alone.
#include "executor/runtime/FatBinary.h"

#include "lowering/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

constexpr StringLiteral PlainMagic = "__CLANG_OFFLOAD_BUNDLE__", CompressedMagic = "CCOB";

Error malformed() { return createStringError("its GPU code is damaged, or in an unknown form"); }

struct Layout {
  uint64_t Size = 0;
  /// If it is plain: the GPU and the code of each entry.
  std::vector<std::pair<std::string, StringRef>> Entries;
  /// If it is compressed.
  std::optional<compression::Format> Format;
  StringRef Packed;
  uint64_t UnpackedSize = 0;
};

/// From LLVM's AMDGPUUsage.
constexpr std::pair<StringLiteral, StringLiteral> GenericTargets[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"}};

StringRef gpusRunning(StringRef Processor) {
  const auto *Found =
      find_if(GenericTargets, [&](const auto &Each) { return Each.first == Processor; });
  return Found == std::end(GenericTargets) ? Processor : StringRef(Found->second);
}

/// 0 if the GPU cannot run code for \p Target, and more the closer that is.
unsigned fitOf(StringRef Target, StringRef Gpu) {
  auto [Processor, Features] = Target.split(':');
  StringRef Own = Gpu.split(':').first;
  if (Processor != Own && !is_contained(split(gpusRunning(Processor), ' '), Own))
    return 0;
  unsigned Fit = Processor == Own ? 20 : 10;
  for (StringRef Feature : split(Features, ':')) {
    if (Feature.empty())
      continue;
    bool IsSame = Gpu.contains(Feature);
    if (!IsSame && Gpu.contains(Feature.drop_back()))
      return 0;
    Fit += IsSame ? 2 : -1;
  }
  return Fit;
}

/// The linker puts the headers of the sections last.
Expected<Layout> readCodeObject(StringRef Bytes) {
  ELF::Elf64_Ehdr Header = {};
  std::memcpy(&Header, Bytes.data(), std::min(Bytes.size(), sizeof Header));
  Layout Result;
  Result.Size = Header.e_shoff + uint64_t(Header.e_shnum) * Header.e_shentsize;
  Bytes = Bytes.take_front(Result.Size);
  auto File = expectedToOptional(object::ObjectFile::createObjectFile({Bytes, ""}));
  if (!File || Header.e_machine != ELF::EM_AMDGPU || Bytes.size() != Result.Size)
    return malformed();
  Result.Entries.emplace_back((*File)->tryGetCPUName().value_or(""), Bytes);
  return Result;
}

Expected<Layout> readLayout(StringRef Bytes) {
  if (Bytes.starts_with(ELF::ElfMagic))
    return readCodeObject(Bytes);
  auto Data = compat::littleEndianReader<DataExtractor>(Bytes);
  DataExtractor::Cursor At(0);
  Layout Result;
  if (Bytes.starts_with(CompressedMagic)) {
    At.seek(CompressedMagic.size());
    unsigned Version = Data.getU16(At);
    Result.Format = Data.getU16(At) == 0 ? compression::Format::Zlib : compression::Format::Zstd;
    unsigned Width = Version == 2 ? 4 : 8;
    if (Version == 2 || Version == 3)
      Result.Size = Data.getUnsigned(At, Width);
    Result.UnpackedSize = Data.getUnsigned(At, Width);
    Data.skip(At, 8); // A hash.
    Result.Packed = Bytes.slice(At.tell(), Result.Size);
  } else if (Bytes.starts_with(PlainMagic)) {
    At.seek(PlainMagic.size());
    for (uint64_t Left = Data.getU64(At); Left != 0 && At; --Left) {
      uint64_t Offset = Data.getU64(At), Size = Data.getU64(At);
      StringRef Name = Data.getBytes(At, Data.getU64(At));
      Result.Size = std::max({Result.Size, At.tell(), SaturatingAdd(Offset, Size)});
      if (size_t Gpu = Name.find("gfx"); Gpu != StringRef::npos && Size != 0)
        Result.Entries.emplace_back(Name.substr(Gpu), Bytes.substr(Offset, Size));
    }
  }
  // No code object shrinks this much, and a damaged size must not exhaust memory.
  if (errorToBool(At.takeError()) || Result.Size == 0 || Result.Size > Bytes.size() ||
      Result.UnpackedSize >> 16 > Result.Size)
    return malformed();
  return Result;
}

} // namespace

Expected<Bundle> Bundle::parse(StringRef Bytes) {
  Bundle Result;
  Expected<Layout> Found = readLayout(Bytes);
  if (Found && Found->Format) {
    if (const char *Reason = compression::getReasonIfUnsupported(*Found->Format))
      return createStringError(Reason);
    if (Error Failure =
            compression::decompress(*Found->Format, arrayRefFromStringRef(Found->Packed),
                                    Result.Unpacked, Found->UnpackedSize))
      return Failure;
    Found = readLayout(toStringRef(Result.Unpacked));
  }
  if (!Found)
    return Found.takeError();
  Result.Entries = std::move(Found->Entries);
  return Result;
}

Expected<uint64_t> Bundle::sizeOf(StringRef Bytes) {
  Expected<Layout> Found = readLayout(Bytes);
  return Found ? Expected<uint64_t>(Found->Size) : Found.takeError();
}

std::string gpuFor(StringRef Target) {
  StringRef Processor = Target.split(':').first;
  return (gpusRunning(Processor).split(' ').first + Target.substr(Processor.size())).str();
}

std::vector<std::string> Bundle::gpus() const {
  auto Names = make_first_range(Entries);
  std::vector<std::string> Sorted(Names.begin(), Names.end());
  sort(Sorted);
  return Sorted;
}

std::optional<StringRef> Bundle::codeFor(StringRef Gpu) const {
  std::optional<StringRef> Closest;
  unsigned Best = 0;
  for (const auto &[Target, Code] : Entries)
    if (unsigned Fit = fitOf(Target, Gpu); Fit > Best)
      std::tie(Best, Closest) = std::pair(Fit, Code);
  return Closest;
}

Expected<std::vector<StringRef>> findBundles(MemoryBufferRef File) {
  auto Object = object::ObjectFile::createObjectFile(File);
  if (!Object)
    return Object.takeError();
  std::vector<StringRef> Bundles;
  for (object::SectionRef Section : (*Object)->sections()) {
    if (expectedToOptional(Section.getName()) != ".hip_fatbin")
      continue;
    StringRef Rest;
    if (Error Failure = Section.getContents().moveInto(Rest))
      return Failure;
    // Zeros pad each bundle to a page.
    while (!(Rest = Rest.ltrim('\0')).empty()) {
      Expected<Layout> Found = readLayout(Rest);
      if (!Found)
        return Found.takeError();
      Bundles.push_back(Rest.take_front(Found->Size));
      Rest = Rest.drop_front(Found->Size);
    }
  }
  return Bundles;
}

} // namespace wavefold::runtime

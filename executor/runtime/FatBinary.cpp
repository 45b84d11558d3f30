// After Clang's ClangOffloadBundler page. LLVM's own reader is in version 22 alone.
#include "executor/runtime/FatBinary.h"

#include "lowering/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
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
  std::vector<std::pair<StringRef, StringRef>> Entries;
  /// If it is compressed.
  std::optional<compression::Format> Format;
  StringRef Packed;
  uint64_t UnpackedSize = 0;
};

Expected<Layout> readLayout(StringRef Bytes) {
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

std::vector<std::string> Bundle::gpus() const {
  auto Names = make_first_range(Entries);
  std::vector<std::string> Sorted(Names.begin(), Names.end());
  sort(Sorted);
  return Sorted;
}

std::optional<StringRef> Bundle::codeFor(StringRef Gpu) const {
  for (auto [Name, Code] : Entries)
    if (Name == Gpu)
      return Code;
  for (auto [Name, Code] : Entries)
    if (Name.split(':').first == Gpu || Name == Gpu.split(':').first)
      return Code;
  return std::nullopt;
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

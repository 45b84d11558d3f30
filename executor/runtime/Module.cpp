#include "executor/runtime/Module.h"

#include "executor/runtime/FatBinary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

#include <sys/mman.h>

using namespace llvm;

namespace wavefold::runtime {

constexpr uint64_t Margin = 2 << 20;

uint8_t *allocatePages(uint64_t Size) {
  void *Start = mmap(nullptr, Size + 2 * Margin, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED)
    return nullptr;
  // A huge page would make the margins take up memory.
  madvise(Start, Size + 2 * Margin, MADV_NOHUGEPAGE);
  return static_cast<uint8_t *>(Start) + Margin;
}

void retirePages(uint8_t *Bytes, uint64_t Size) {
  madvise(Bytes - Margin, Size + 2 * Margin, MADV_DONTNEED);
  mprotect(Bytes - Margin, Size + 2 * Margin, PROT_NONE);
}

void freePages(uint8_t *Bytes, uint64_t Size) { munmap(Bytes - Margin, Size + 2 * Margin); }

Expected<std::unique_ptr<Module>> Module::load(StringRef BundleBytes, StringRef Gpu) {
  Expected<Bundle> Found = Bundle::parse(BundleBytes);
  if (!Found)
    return Found.takeError();
  std::optional<StringRef> Bytes = Found->codeFor(Gpu);
  if (!Bytes)
    return createStringError("it has no code for " + Gpu + ", only for " +
                             join(Found->gpus(), ", "));
  auto Result = std::make_unique<Module>();
  Result->File = Bytes->str();
  if (Error Failure = executor::CodeObject::parse(Result->File).moveInto(Result->Code))
    return Failure;
  Result->Image = allocatePages(Result->Code.imageSize());
  if (!Result->Image)
    return errorCodeToError(errnoAsErrorCode());
  Result->Code.place(Result->Image, Result->address());
  return Result;
}

std::string Module::sourceOf(uint64_t Offset) const {
  auto Object = cantFail(object::ObjectFile::createObjectFile(MemoryBufferRef(File, "")));
  std::unique_ptr<DWARFContext> Debug = DWARFContext::create(*Object);
  auto FramesAt = [&](uint64_t Place) {
    return Debug->getInliningInfoForAddress(
        {Place, object::SectionedAddress::UndefSection},
        {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, DINameKind::ShortName});
  };
  // An instruction that serves several lines has none, but one just before it has.
  constexpr uint64_t MostBytesBack = 64;
  DIInliningInfo Frames = FramesAt(Offset);
  uint64_t Back = 0;
  while (Frames.getNumberOfFrames() && !Frames.getFrame(0).Line && Back < MostBytesBack)
    Frames = FramesAt(Offset - (Back += 4));
  std::string Lines;
  for (unsigned Index = 0; Index < Frames.getNumberOfFrames(); ++Index) {
    const DILineInfo &Frame = Frames.getFrame(Index);
    if (Frame.FileName == DILineInfo::BadString)
      continue;
    Lines += (Back ? "\n  near " : "\n  at ") + Frame.FileName +
             (Frame.Line ? ":" + utostr(Frame.Line) : "");
    if (Frame.FunctionName != DILineInfo::BadString)
      Lines += ", in " + Frame.FunctionName;
  }
  return Lines;
}

} // namespace wavefold::runtime

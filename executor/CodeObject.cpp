#include "executor/CodeObject.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"

#include <cstring>

using namespace llvm;

namespace wavefold::executor {
namespace {

constexpr uint64_t MaxImageSize = 1 << 30;

unsigned number(msgpack::DocNode &Node) {
  return !Node.isEmpty() && Node.getKind() == msgpack::Type::UInt ? Node.getUInt() : 0;
}

std::string text(msgpack::DocNode &Node) {
  return !Node.isEmpty() && Node.isString() ? Node.getString().str() : "";
}

} // namespace

class Loader {
public:
  explicit Loader(const object::ELF64LEObjectFile &File) : File(File), Elf(File.getELFFile()) {}

  Expected<CodeObject> load() {
    for (auto Step : {&Loader::mapSegments, &Loader::relocate, &Loader::readKernels})
      if (Error Failure = (this->*Step)())
        return Failure;
    return std::move(Result);
  }

private:
  Error mapSegments();
  Error relocate();
  Error readKernels();
  Error readKernel(msgpack::MapDocNode &Fields);

  const object::ELF64LEObjectFile &File;
  const object::ELF64LEFile &Elf;
  msgpack::Document Metadata;
  struct Extent {
    uint64_t Address, Size;
  };
  StringMap<Extent> Symbols;
  CodeObject Result;
};

Error Loader::mapSegments() {
  auto Segments = Elf.program_headers();
  if (!Segments)
    return Segments.takeError();
  for (const auto &Segment : *Segments) {
    if (Segment.p_type == ELF::PT_NOTE) {
      Error Failure = Error::success();
      for (const auto &Note : Elf.notes(Segment, Failure))
        if (Note.getType() == ELF::NT_AMDGPU_METADATA)
          // A linker that splits the code into partitions leaves a note for each.
          Metadata.readFromBlob(Note.getDescAsStringRef(4), false,
                                [](msgpack::DocNode *Old, msgpack::DocNode, msgpack::DocNode) {
                                  return Old->isArray() ? int(Old->getArray().size()) : 0;
                                });
      if (Failure)
        return Failure;
    }
    if (Segment.p_type != ELF::PT_LOAD)
      continue;
    auto Bytes = Elf.getSegmentContents(Segment);
    if (!Bytes)
      return Bytes.takeError();
    if (Segment.p_vaddr > MaxImageSize || Segment.p_memsz > MaxImageSize ||
        Bytes->size() > Segment.p_memsz)
      return createStringError("a segment is malformed or larger than 1 GB");
    Result.Image.resize(std::max<size_t>(Result.Image.size(), Segment.p_vaddr + Segment.p_memsz));
    copy(*Bytes, Result.Image.begin() + Segment.p_vaddr);
  }
  return Error::success();
}

Error Loader::relocate() {
  for (object::ELFSymbolRef Symbol : File.getDynamicSymbolIterators()) {
    std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    std::optional<uint64_t> Address = expectedToOptional(Symbol.getAddress());
    if (Name && Address)
      Symbols[*Name] = {*Address, Symbol.getSize()};
  }
  for (object::SectionRef Section : File.sections())
    for (object::ELFRelocationRef Relocation : Section.relocations()) {
      uint64_t Value = CodeObject::Base + expectedToOptional(Relocation.getAddend()).value_or(0);
      if (Relocation.getType() == ELF::R_AMDGPU_ABS64)
        Value += expectedToOptional(Relocation.getSymbol()->getAddress()).value_or(0);
      else if (Relocation.getType() != ELF::R_AMDGPU_RELATIVE64)
        return createStringError("unknown relocation type " + Twine(Relocation.getType()));
      if (Relocation.getOffset() + sizeof Value > Result.Image.size())
        return createStringError("a relocation is outside the image");
      std::memcpy(&Result.Image[Relocation.getOffset()], &Value, sizeof Value);
    }
  return Error::success();
}

Error Loader::readKernels() {
  msgpack::ArrayDocNode &Kernels = Metadata.getRoot().getMap(true)["amdhsa.kernels"].getArray(true);
  if (Kernels.empty())
    return createStringError("it holds no kernel");
  for (msgpack::DocNode &Fields : Kernels)
    if (Error Failure = readKernel(Fields.getMap(true)))
      return Failure;
  unsigned WaveSize = number(Kernels[0].getMap()[".wavefront_size"]) == 32 ? 32 : 64;
  return Decoder::create(File.tryGetCPUName().value_or(""), WaveSize).moveInto(Result.Code);
}

Error Loader::readKernel(msgpack::MapDocNode &Fields) {
  std::string Name = text(Fields[".name"]);
  Kernel &Found = Result.Kernels[Name];
  uint64_t Address = Symbols.lookup(text(Fields[".symbol"])).Address;
  if (Address == 0 || Address + sizeof Found.Descriptor > Result.Image.size())
    return createStringError("kernel '" + Name + "' has no descriptor");
  std::memcpy(&Found.Descriptor, &Result.Image[Address], sizeof Found.Descriptor);
  Found.Entry = CodeObject::Base + Address + Found.Descriptor.kernel_code_entry_byte_offset;
  Found.CodeSize = Symbols.lookup(Name).Size;
  Found.MaxThreads = number(Fields[".max_flat_workgroup_size"]);
  Found.UsesDynamicStack =
      Found.Descriptor.kernel_code_properties & amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK;
  for (msgpack::DocNode &Size : Fields[".reqd_workgroup_size"].getArray(true))
    Found.RequiredBlock.push_back(number(Size));
  for (msgpack::DocNode &Node : Fields[".args"].getArray(true)) {
    msgpack::MapDocNode &Argument = Node.getMap(true);
    Found.Parameters.push_back(
        {text(Argument[".value_kind"]), number(Argument[".offset"]), number(Argument[".size"])});
  }
  return Error::success();
}

Expected<CodeObject> CodeObject::load(StringRef Path) {
  auto Binary = object::ObjectFile::createObjectFile(Path);
  if (!Binary)
    return createFileError(Path, Binary.takeError());
  const auto *File = dyn_cast<object::ELF64LEObjectFile>(Binary->getBinary());
  if (!File || File->getArch() != Triple::amdgcn || File->isRelocatableObject())
    return createFileError(Path, createStringError("not a linked AMDGPU code object"));
  Expected<CodeObject> Loaded = Loader(*File).load();
  if (!Loaded)
    return createFileError(Path, Loaded.takeError());
  return Loaded;
}

const Instruction *CodeObject::instructionAt(uint64_t Address) const {
  uint64_t Offset = Address - Base;
  if (Offset >= Image.size())
    return nullptr;
  std::unique_ptr<Instruction> &Slot = Decoded[Offset];
  if (!Slot)
    Slot = std::make_unique<Instruction>(Code.decode(image().drop_front(Offset)));
  return Slot.get();
}

} // namespace wavefold::executor

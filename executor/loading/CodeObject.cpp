#include "executor/loading/CodeObject.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"

#include <cstring>

using namespace llvm;

namespace wavefold::executor {
namespace {

constexpr uint64_t MaxImageSize = 1ull << 32;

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
    for (auto Step : {&Loader::mapSegments, &Loader::readSymbols, &Loader::findData,
                      &Loader::relocate, &Loader::readKernels})
      if (Error Failure = (this->*Step)())
        return Failure;
    return std::move(Result);
  }

private:
  Error mapSegments();
  Error readSymbols();
  Error findData();
  Error relocate();
  Error readKernels();
  Error readKernel(msgpack::MapDocNode &Fields);

  const object::ELF64LEObjectFile &File;
  const object::ELF64LEFile &Elf;
  /// A link that splits the code leaves one for each part.
  std::vector<StringRef> MetadataNotes;
  std::optional<unsigned> WaveSize;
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
          MetadataNotes.push_back(Note.getDescAsStringRef(4));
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
      return createStringError("a segment is malformed or larger than 4 GB");
    Result.ImageSize = std::max<uint64_t>(Result.ImageSize, Segment.p_vaddr + Segment.p_memsz);
    Result.Image.resize(std::max<size_t>(Result.Image.size(), Segment.p_vaddr + Bytes->size()));
    copy(*Bytes, Result.Image.begin() + Segment.p_vaddr);
  }
  return Error::success();
}

Error Loader::readSymbols() {
  auto Add = [&](object::ELFSymbolRef Each, bool IsExported) {
    std::optional<StringRef> Name = expectedToOptional(Each.getName());
    std::optional<uint64_t> Address = expectedToOptional(Each.getAddress());
    auto Section = expectedToOptional(Each.getSection()).value_or(File.section_end());
    if (!Name || !Address || Section == File.section_end() || *Address > Result.ImageSize ||
        Each.getSize() > Result.ImageSize - *Address)
      return;
    bool IsWritable = object::ELFSectionRef(*Section).getFlags() & ELF::SHF_WRITE;
    bool IsData = Each.getELFType() == ELF::STT_OBJECT && !Name->ends_with(".kd");
    Result.Symbols[*Name] = {*Address, Each.getSize(), IsData && (IsWritable || IsExported)};
  };
  for (object::ELFSymbolRef Each : File.symbols())
    Add(Each, false);
  for (object::ELFSymbolRef Each : File.getDynamicSymbolIterators())
    Add(Each, true);
  return Error::success();
}

Error Loader::findData() {
  std::map<uint64_t, uint64_t> Descriptors;
  for (const auto &[Name, Each] : Result.Symbols)
    if (Name.ends_with(".kd"))
      Descriptors[Each.Offset] = Each.Size;
  for (object::ELFSectionRef Section : File.sections()) {
    uint64_t Start = Section.getAddress(), End = Start + Section.getSize();
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if ((Section.getFlags() & (ELF::SHF_ALLOC | ELF::SHF_EXECINSTR)) != ELF::SHF_ALLOC ||
        !is_contained({ELF::SHT_PROGBITS, ELF::SHT_NOBITS}, Section.getType()) ||
        Name == ".relro_padding" || Name == ".eh_frame" || End < Start || End > Result.ImageSize)
      continue;
    auto AddUpTo = [&](uint64_t Limit) {
      if (Start < Limit)
        Result.DataParts[Start] = {Limit - Start, bool(Section.getFlags() & ELF::SHF_WRITE)};
    };
    for (auto [Offset, Size] :
         make_range(Descriptors.lower_bound(Start), Descriptors.lower_bound(End))) {
      AddUpTo(Offset);
      Start = Offset + Size;
    }
    AddUpTo(End);
  }
  return Error::success();
}

Error Loader::relocate() {
  for (object::SectionRef Section : File.sections())
    for (object::ELFRelocationRef Relocation : Section.relocations()) {
      uint64_t Value = expectedToOptional(Relocation.getAddend()).value_or(0);
      if (Relocation.getType() == ELF::R_AMDGPU_ABS64)
        Value += expectedToOptional(Relocation.getSymbol()->getAddress()).value_or(0);
      else if (Relocation.getType() != ELF::R_AMDGPU_RELATIVE64)
        return createStringError("unknown relocation type " + Twine(Relocation.getType()));
      if (Relocation.getOffset() + sizeof Value > Result.ImageSize)
        return createStringError("a relocation is outside the image");
      Result.Pointers.emplace_back(Relocation.getOffset(), Value);
    }
  return Error::success();
}

Error Loader::readKernels() {
  for (StringRef Note : MetadataNotes) {
    msgpack::Document Metadata;
    Metadata.readFromBlob(Note, false);
    for (msgpack::DocNode &Fields :
         Metadata.getRoot().getMap(true)["amdhsa.kernels"].getArray(true))
      if (Error Failure = readKernel(Fields.getMap(true)))
        return Failure;
  }
  StringRef Cpu = File.tryGetCPUName().value_or("");
  return Decoder::create(Cpu, WaveSize.value_or(Cpu.starts_with("gfx1") ? 32 : 64))
      .moveInto(Result.Code);
}

Error Loader::readKernel(msgpack::MapDocNode &Fields) {
  std::string Name = text(Fields[".name"]);
  unsigned OwnWaveSize = number(Fields[".wavefront_size"]) == 32 ? 32 : 64;
  if (std::exchange(WaveSize, OwnWaveSize).value_or(OwnWaveSize) != OwnWaveSize)
    return createStringError("its kernels have different wave sizes");
  Kernel &Found = Result.Kernels[Name];
  uint64_t Address = Result.Symbols.lookup(text(Fields[".symbol"])).Offset;
  if (Address == 0 || Address + sizeof Found.Descriptor > Result.Image.size())
    return createStringError("kernel '" + Name + "' has no descriptor");
  std::memcpy(&Found.Descriptor, &Result.Image[Address], sizeof Found.Descriptor);
  Found.Entry = Address + Found.Descriptor.kernel_code_entry_byte_offset;
  Found.CodeSize = Result.Symbols.lookup(Name).Size;
  Found.VectorRegisters = number(Fields[".vgpr_count"]);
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

std::string stemOf(StringRef Symbol) {
  for (StringRef Mark : {".intern.", ".static."})
    if (auto [Before, After] = Symbol.split(Mark); !After.empty())
      return (Before + After.drop_while(isHexDigit)).str();
  return Symbol.str();
}

ArrayRef<Parameter> Kernel::explicitParameters() const {
  return ArrayRef(Parameters).take_until([](const Parameter &Each) {
    return StringRef(Each.Kind).starts_with("hidden_");
  });
}

Expected<CodeObject> CodeObject::parse(StringRef Bytes) {
  auto Binary = object::ObjectFile::createObjectFile(MemoryBufferRef(Bytes, ""));
  if (!Binary)
    return Binary.takeError();
  const auto *File = dyn_cast<object::ELF64LEObjectFile>(Binary->get());
  if (!File || !File->makeTriple().isAMDGCN() || File->isRelocatableObject())
    return createStringError("not a linked AMDGPU code object");
  return Loader(*File).load();
}

Expected<CodeObject> CodeObject::load(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<CodeObject> Loaded = parse((*File)->getBuffer());
  if (!Loaded)
    return createFileError(Path, Loaded.takeError());
  if (Loaded->kernels().empty())
    return createFileError(Path, createStringError("it holds no kernel"));
  return Loaded;
}

void CodeObject::place(uint8_t *Bytes, uint64_t Address) const {
  placePart({Bytes, ImageSize}, 0, Address);
}

void CodeObject::placePart(MutableArrayRef<uint8_t> Bytes, uint64_t Offset,
                           uint64_t Address) const {
  copy(toStringRef(Image).substr(Offset, Bytes.size()), Bytes.begin());
  for (auto [Place, Target] : Pointers)
    for (unsigned Byte = 0; Byte < sizeof Target; ++Byte)
      if (Place + Byte - Offset < Bytes.size())
        Bytes[Place + Byte - Offset] = (Address + Target) >> 8 * Byte;
}

ArrayRef<uint8_t> CodeObject::initialValue(const Symbol &Variable) const {
  return arrayRefFromStringRef(
      toStringRef(Image).substr(Variable.Offset, Variable.Size).rtrim('\0'));
}

const Instruction *CodeObject::decode(uint64_t Offset) const {
  if (Offset >= Image.size() || Offset % 4 != 0)
    return nullptr;
  Decoded.resize(std::max<size_t>(Decoded.size(), Offset / 4 + 1));
  auto &Slot = Decoded[Offset / 4];
  Slot = std::make_unique<Instruction>(Code.decode(ArrayRef(Image).drop_front(Offset)));
  Slot->Offset = Offset;
  return Slot.get();
}

} // namespace wavefold::executor

// A linked AMDGPU code object: its memory image, its kernels and its decoded instructions.
#pragma once

#include "executor/instructions/Decoder.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace wavefold::executor {

struct Parameter {
  /// The metadata's value kind: by_value, global_buffer, hidden_block_count_x, ...
  std::string Kind;
  unsigned Offset, Size;
};

struct Kernel {
  llvm::amdhsa::kernel_descriptor_t Descriptor{};
  /// Entry is an offset in the image.
  uint64_t Entry = 0, CodeSize = 0;
  std::vector<Parameter> Parameters;
  unsigned MaxThreads = 0;
  /// Empty, or the three sizes of the only block that the runtime would launch.
  llvm::SmallVector<unsigned, 3> RequiredBlock;
  bool UsesDynamicStack = false;
  unsigned VectorRegisters = 0;

  /// Those that the source names, without the hidden ones that follow.
  llvm::ArrayRef<Parameter> explicitParameters() const;
};

struct Symbol {
  uint64_t Offset = 0, Size = 0;
  /// Whether it is data that a kernel or the host may write.
  bool IsVariable = false;
};

/// A symbol's name without the hash that -fgpu-rdc adds to a static one, which differs between
/// builds.
std::string stemOf(llvm::StringRef Symbol);

class CodeObject {
public:
  /// Fails if the file holds no kernel.
  static llvm::Expected<CodeObject> load(llvm::StringRef Path);
  static llvm::Expected<CodeObject> parse(llvm::StringRef Bytes);

  const Processor &processor() const { return Code.processor(); }
  const llvm::StringMap<Kernel> &kernels() const { return Kernels; }
  const llvm::StringMap<Symbol> &symbols() const { return Symbols; }

  uint64_t imageSize() const { return ImageSize; }
  /// By offset, the parts of the image that hold data.
  const std::map<uint64_t, Region::Part> &dataParts() const { return DataParts; }
  /// Writes the image into zeroed memory that kernels see at Address.
  void place(uint8_t *Bytes, uint64_t Address) const;
  /// The same for a part of the image.
  void placePart(llvm::MutableArrayRef<uint8_t> Bytes, uint64_t Offset, uint64_t Address) const;
  /// A variable's first value, without pointers and without the zeros that end it.
  llvm::ArrayRef<uint8_t> initialValue(const Symbol &Variable) const;
  /// Null if the offset is outside the image.
  const Instruction *instructionAt(uint64_t Offset) const {
    const Instruction *Known =
        Offset % 4 == 0 && Offset / 4 < Decoded.size() ? Decoded[Offset / 4].get() : nullptr;
    return Known ? Known : decode(Offset);
  }

private:
  friend class Loader;

  const Instruction *decode(uint64_t Offset) const;

  Decoder Code;
  /// As far as the file gives it.
  std::vector<uint8_t> Image;
  uint64_t ImageSize = 0;
  /// The offsets of each pointer and of what it points to.
  std::vector<std::pair<uint64_t, uint64_t>> Pointers;
  std::map<uint64_t, Region::Part> DataParts;
  llvm::StringMap<Symbol> Symbols;
  llvm::StringMap<Kernel> Kernels;
  mutable std::vector<std::unique_ptr<Instruction>> Decoded;
};

} // namespace wavefold::executor

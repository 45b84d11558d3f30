// A linked AMDGPU code object: its memory image, its kernels and its decoded instructions.
#pragma once

#include "executor/Decoder.h"

#include "llvm/ADT/DenseMap.h"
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
  uint64_t Entry = 0, CodeSize = 0;
  std::vector<Parameter> Parameters;
  unsigned MaxThreads = 0;
  /// Empty, or the three sizes of the only block that the runtime would launch.
  llvm::SmallVector<unsigned, 3> RequiredBlock;
  bool UsesDynamicStack = false;
};

class CodeObject {
public:
  /// The image is the first buffer of every launch.
  static constexpr uint64_t Base = GlobalMemory::FirstAddress;

  static llvm::Expected<CodeObject> load(llvm::StringRef Path);

  const Processor &processor() const { return Code.processor(); }
  const llvm::StringMap<Kernel> &kernels() const { return Kernels; }
  llvm::ArrayRef<uint8_t> image() const { return Image; }
  /// Null if the address is outside the image.
  const Instruction *instructionAt(uint64_t Address) const;

private:
  friend class Loader;

  Decoder Code;
  std::vector<uint8_t> Image;
  llvm::StringMap<Kernel> Kernels;
  mutable llvm::DenseMap<uint64_t, std::unique_ptr<Instruction>> Decoded;
};

} // namespace wavefold::executor

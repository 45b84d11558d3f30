// A code object with its image in memory, where its variables live from launch to launch.
#pragma once

#include "executor/loading/CodeObject.h"

namespace wavefold::runtime {

/// Zeroed pages with unused ones around them, so that an overrun hits no other allocation. Null if
/// there is no room.
uint8_t *allocatePages(uint64_t Size);
/// Gives the memory back, but not its addresses.
void retirePages(uint8_t *Bytes, uint64_t Size);
void freePages(uint8_t *Bytes, uint64_t Size);

struct Module {
  /// Fails unless the bundle has code for the GPU.
  static llvm::Expected<std::unique_ptr<Module>> load(llvm::StringRef BundleBytes,
                                                      llvm::StringRef Gpu);

  uint64_t address() const { return reinterpret_cast<uint64_t>(Image); }
  bool holds(uint64_t Address) const { return Address - address() < Code.imageSize(); }
  executor::Region region(executor::Region::Uses Use) const {
    return {address(), Code.imageSize(), Image, Use, "the code and its variables",
            {},        Code.dataParts()};
  }
  /// Lines that give the source of the instruction at \p Offset, and the calls that were inlined
  /// around it. Empty without debug information.
  std::string sourceOf(uint64_t Offset) const;

  executor::CodeObject Code;
  uint8_t *Image = nullptr;
  std::string File;
};

} // namespace wavefold::runtime

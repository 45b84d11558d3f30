// Clang's offload bundles, which hold a source file's code object for each GPU.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavefold::runtime {

class Bundle {
public:
  /// Reads the bundle that Bytes starts with, compressed or not. A bare code object counts as one.
  static llvm::Expected<Bundle> parse(llvm::StringRef Bytes);
  /// How many bytes that is.
  static llvm::Expected<uint64_t> sizeOf(llvm::StringRef Bytes);

  /// In order, with their features: gfx1100, gfx90a:xnack+.
  std::vector<std::string> gpus() const;
  /// The code that fits most closely. A feature that either side leaves out fits both ways.
  std::optional<llvm::StringRef> codeFor(llvm::StringRef Gpu) const;

private:
  std::vector<std::pair<std::string, llvm::StringRef>> Entries;
  llvm::SmallVector<uint8_t, 0> Unpacked;
};

/// The first GPU that runs a generic target's code. Any other target stays as it is.
std::string gpuFor(llvm::StringRef Target);

/// The bundles in a program or a shared library, in the order in which it registers them.
llvm::Expected<std::vector<llvm::StringRef>> findBundles(llvm::MemoryBufferRef File);

} // namespace wavefold::runtime

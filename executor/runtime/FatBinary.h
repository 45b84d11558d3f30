// Clang's offload bundles, which hold a source file's code object for each GPU.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavefold::runtime {

class Bundle {
public:
  /// Reads the bundle that Bytes starts with, compressed or not.
  static llvm::Expected<Bundle> parse(llvm::StringRef Bytes);

  /// In order, with their features: gfx1100, gfx90a:xnack+.
  std::vector<std::string> gpus() const;
  /// Gpu may leave out the features.
  std::optional<llvm::StringRef> codeFor(llvm::StringRef Gpu) const;

private:
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Entries;
  llvm::SmallVector<uint8_t, 0> Unpacked;
};

/// The bundles in a program or a shared library, in the order in which it registers them.
llvm::Expected<std::vector<llvm::StringRef>> findBundles(llvm::MemoryBufferRef File);

} // namespace wavefold::runtime

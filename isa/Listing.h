// Reads functions, their blocks and their resources from the code generator's verbose assembly.
#pragma once

#include "isa/Cost.h"
#include "llvm/ADT/MapVector.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wavefold::assembly {

struct ListedBlock {
  /// Without a function's return, as a kernel's end is not counted either.
  Cost Instructions;
  unsigned LoopDepth = 0;
  /// Its instructions among the function's Lines.
  size_t FirstLine = 0, LineCount = 0;
  /// Whether only a partial wave runs it.
  bool IsFallback = false;
  /// The label that starts its loop, if that holds no other.
  std::string InnerLoop = {};
};

struct ListedFunction {
  bool IsKernel = false;
  std::vector<ListedBlock> Blocks = {{}};
  /// Labels, and instructions with an indent.
  std::vector<std::string> Lines;
  /// Empty where the compiler leaves a figure to the linker, and for a function's occupancy.
  std::optional<uint64_t> Vgprs, Sgprs, ScratchBytes, LdsBytes, CodeBytes, Occupancy;
};

/// By symbol, in the listing's order.
using Listing = llvm::MapVector<std::string, ListedFunction, std::map<std::string, unsigned>>;

Listing parseListing(llvm::StringRef Assembly);

} // namespace wavefold::assembly

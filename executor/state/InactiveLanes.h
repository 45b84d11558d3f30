// What the instructions that cross lanes read from an inactive one, where HIP leaves that open.
#pragma once

#include <cstdint>

namespace wavefold::executor {

struct InactiveLanes {
  /// If not 0, what ds_bpermute, v_readlane and DPP without bound_ctrl give.
  uint32_t Word = 0;
  /// Whether a matrix product reads 0, rather than what the register was left with.
  bool ZeroesMatrixInputs = false;
  /// If set, v_readlane and the permlanes read 0, and this counts how often.
  uint64_t *ZeroedReads = nullptr;
};

} // namespace wavefold::executor

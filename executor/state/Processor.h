// The facts about a GPU that change what an instruction or a launch does.
#pragma once

#include "isa/Timing.h"

namespace wavefold::executor {

struct Processor {
  unsigned Generation = 9;
  unsigned WaveSize = 64;
  unsigned LdsSize = 64 << 10;
  bool PackedWorkItemIds = false;
  bool ArchitectedScratch = false;
  /// Whether the second source of a DPP instruction may be other than a VGPR.
  bool ScalarDppSource = false;
  /// Whether 8-bit floats have AMD's formats without -0 and infinity, rather than OCP's.
  bool FiniteFloat8 = false;
  /// Whether partial writes, and writes of SGPRs and for v_readlane, need wait states.
  bool ForwardsLate = false;
  /// Whether a permlane may not be the next vector instruction after v_cmpx.
  bool PermlaneFollowsCompareLate = false;
  /// How many vector instructions must come between v_exp or its like and a reader of its result.
  unsigned TranscendentalDelay = 0;
  /// Whether a VGPR that is added to a scalar address has a sign.
  bool SignedOffsets = false;
  /// Whether a flat address of scratch holds the lane's number.
  bool ScratchAddressesNameLane = false;
  /// Which wait states MFMA needs. Those of gfx908 are not checked.
  enum MatrixCores { Unchecked, Gfx90a, Gfx942, Gfx950 } MatrixCore = Unchecked;
  assembly::TimingModel Timings;
};

} // namespace wavefold::executor

// Shared by ids.hip and its test.
#pragma once

/// The words that each thread reports.
enum Field {
  WaveSize,
  LaneId,
  WaveId,
  WaveCount,
  FlatThreadId,
  ActiveLow,
  ActiveHigh,
  BuiltinWaveId,
  InCallee,
  MbcntPair,
  MbcntLow,
  MbcntWithBase,
  ExecLow,
  ExecHigh,
  WholeExecLow,
  WholeExecHigh,
  FieldCount
};

// clang-format off
#define FOR_EACH_BLOCK(DO)                                                                         \
  DO(1, 1, 1) DO(32, 1, 1) DO(64, 1, 1) DO(100, 1, 1) DO(1024, 1, 1) DO(48, 2, 1) DO(65, 2, 1)     \
  DO(96, 2, 1) DO(32, 4, 1) DO(64, 3, 1) DO(1, 128, 1) DO(16, 16, 1) DO(5, 7, 3) DO(40, 1, 2)
// clang-format on

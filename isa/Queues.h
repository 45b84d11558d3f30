// The queues in which memory instructions complete, and the waits that drain them.
#pragma once

#include "isa/Statement.h"
#include <array>

namespace wavefold::assembly {

/// From GFX10 on, stores have a queue of their own.
enum Queue { VectorQueue, LdsQueue, ScalarQueue, StoreQueue, QueueCount };

struct QueueUse {
  QueueUse(const Statement &I, unsigned Generation);

  /// A bit for each Queue that the instruction joins.
  unsigned Joins = 0;
  bool Waits = false;
  /// How many instructions a wait leaves in each Queue.
  std::array<std::optional<unsigned>, QueueCount> WaitsUntil;
};

/// Whether an LDS or memory instruction writes its first operand.
bool loadsResult(const Statement &I);

} // namespace wavefold::assembly

// The observers that every launch has. Each is described in its own file.
#pragma once

#include "executor/state/Observer.h"

namespace wavefold::executor {

using ObserverFactory = std::unique_ptr<Observer>(Counts &Total);
ObserverFactory checkWaitStates, checkPendingLoads, checkStaleLoads, countInstructions,
    estimateCycles;

inline constexpr ObserverFactory *StandardObservers[] = {
    checkWaitStates, checkPendingLoads, checkStaleLoads, countInstructions, estimateCycles};

} // namespace wavefold::executor

// Whether control reaches a launch.
#pragma once

#include "clang-plugin/shapes/LaunchSites.h"

namespace wavefold {

enum class Reached { Never, Sometimes, Always };

/// In a call of the function that holds the launch. It follows conditions that are constant.
Reached howOftenReached(const Launch &L);

} // namespace wavefold

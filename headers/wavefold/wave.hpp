// wavefold's device API. Every function gives the same value with and without the plugin.
#pragma once

#include "config.hpp"

// A header that includes this one may also be read by a compiler that knows no AMD GPU.
#if defined(__HIP__) || defined(__AMDGCN__)
#include "bit_reverse.hpp"
#include "broadcast.hpp"
#include "ids.hpp"
#include "lane_mask.hpp"
#include "rank.hpp"
#include "vote.hpp"
#endif

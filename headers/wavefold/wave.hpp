// wavefold's device API. Every function gives the same value with and without the plugin.
#pragma once

#include "ids.hpp"

/* The config file reads this for its macros, because Clang runs no plugin when it only preprocesses
 * (-E, -M, -save-temps), and hipRTC never does.
 * Where the plugin runs, it has done all this before. */
#ifndef __WAVEFOLD__
#define __WAVEFOLD__ 1

#if defined(__HIPCC_RTC__) && !defined(__WAVEFOLD_RTC__)
#error                                                                                             \
    "wavefold: this is the config file for Clang. For hipRTC, use hiprtc-N.cfg in the same folder"
#endif

#include "builtins.h"

/* The host has no wave size. It gets one only for the headers of HIP 5 and 6, which need it. */
#if defined(__HIP_DEVICE_COMPILE__) || !defined(__HIP__)
#include "wave_size_macros.h"
#elif __has_include(<hip/hip_version.h>)
#include <hip/hip_version.h>
#if HIP_VERSION_MAJOR < 7
#include "wave_size_macros.h"
#endif
#endif

#endif

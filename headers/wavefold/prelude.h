/* What the plugin adds to every file. The config file also reads its macros, because Clang runs no
 * plugin when it only preprocesses (-E, -M, -save-temps, ccache). */
#ifndef __WAVEFOLD__
#define __WAVEFOLD__ 1

#if (defined(__HIP__) || defined(__AMDGCN__)) && !defined(__ASSEMBLER__)

/* The plugin's own copy of this file comes after that one, and has no folder to include from. */
#if !defined(__AMDGCN_WAVEFRONT_SIZE__) || !defined(__AMDGCN_WAVEFRONT_SIZE)
#include "wave_size_macros.h"
#endif

#if !__has_builtin(__builtin_amdgcn_wave_id)
#ifdef __cplusplus
extern "C"
#endif
#ifdef __HIP__
    __attribute__((device))
#endif
    __attribute__((const,
                   nothrow)) unsigned __builtin_amdgcn_wave_id(void) __asm__("llvm.amdgcn.wave.id");
#endif

#endif
#endif

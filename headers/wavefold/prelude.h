/* What the plugin adds to every file. The config file also includes it, because Clang runs no
 * plugin when it only preprocesses (-E, -M, -save-temps, ccache). */
#ifndef __WAVEFOLD__
#define __WAVEFOLD__ 1

#if (defined(__HIP__) || defined(__AMDGCN__)) && !defined(__ASSEMBLER__)

/* Clang 22 dropped both spellings, and HIP's headers need them before ROCm 7. */
#ifndef __AMDGCN_WAVEFRONT_SIZE__
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define __AMDGCN_WAVEFRONT_SIZE__ 32
#else
#define __AMDGCN_WAVEFRONT_SIZE__ 64
#endif
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__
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

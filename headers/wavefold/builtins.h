/* The builtins that the plugin supplies where Clang lacks them. */
#if (defined(__HIP__) || defined(__AMDGCN__)) && !defined(__ASSEMBLER__)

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

/* In the host's pass, a Clang that has this builtin may deny it. */
#if __clang_major__ < 23 && !__has_builtin(__builtin_amdgcn_is_invocable) &&                       \
    !defined(__builtin_amdgcn_is_invocable)
#define __WAVEFOLD_NAMES(text, start) (__builtin_strncmp(text, start, sizeof start - 1) == 0)

/* __has_builtin asks for the GPU's features, but grants some GPUs matrix instructions of others. */
#if defined(__gfx908__) || defined(__gfx90a__)
#define __WAVEFOLD_LACKS(text) __WAVEFOLD_NAMES(text, "__builtin_amdgcn_smfmac_")
#elif defined(__GFX12__)
#define __WAVEFOLD_LACKS(text)                                                                     \
  (__WAVEFOLD_NAMES(text, "__builtin_amdgcn_wmma_") && (text)[sizeof text - 4] == 'w')
#else
#define __WAVEFOLD_LACKS(text) 0
#endif

#if defined(__HIP_DEVICE_COMPILE__) || !defined(__HIP__)
#define __builtin_amdgcn_is_invocable(builtin)                                                     \
  (__has_builtin(builtin) ? !__WAVEFOLD_LACKS(#builtin)                                            \
                          : __WAVEFOLD_NAMES(#builtin, "__builtin_amdgcn_wave_id"))
#else
#define __builtin_amdgcn_is_invocable(builtin) false
#endif
#endif

#endif

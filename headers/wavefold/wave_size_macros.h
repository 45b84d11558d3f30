/* Clang 22 dropped both spellings, and HIP's headers need them before ROCm 7. The plugin defines
 * them through this file; stock Clang can be given it with -include. */
#if (defined(__HIP__) || defined(__AMDGCN__)) && !defined(__ASSEMBLER__)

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

#endif

// What the other headers need to know about the compiler.
#pragma once

#if defined(__HIP__)
#define WAVEFOLD_DEVICE __attribute__((device, always_inline)) inline
#else
#define WAVEFOLD_DEVICE __attribute__((always_inline)) inline
#endif

// The builtin exists only for wave32 code, which makes it a test that every Clang answers.
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define WAVEFOLD_WAVE_SIZE 32
#else
#define WAVEFOLD_WAVE_SIZE 64
#endif

/// Declares the block shape, X[, Y[, Z]], of every launch of a kernel. Write it before the
/// kernel's other specifiers. It does nothing without the plugin.
#if defined(__WAVEFOLD__)
#define WAVEFOLD_BLOCK(...) [[wavefold::block(__VA_ARGS__)]]
#else
#define WAVEFOLD_BLOCK(...)
#endif

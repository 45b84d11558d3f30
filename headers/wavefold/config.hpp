// What the other headers need to know about the compiler.
#pragma once

#if defined(__HIP__)
#define WAVEFOLD_DEVICE __attribute__((device, always_inline)) inline
#define WAVEFOLD_HOST_DEVICE __attribute__((host, device, always_inline)) inline
#else
#define WAVEFOLD_DEVICE __attribute__((always_inline)) inline
#define WAVEFOLD_HOST_DEVICE WAVEFOLD_DEVICE
#endif

// The builtin exists only for wave32 code, which makes it a test that every Clang answers.
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_ballot_w32)
#define WAVEFOLD_WAVE_SIZE 32
#else
#define WAVEFOLD_WAVE_SIZE 64
#endif

#if defined(__WAVEFOLD__) && !defined(__WAVEFOLD_CHECKS_ONLY__) &&                                 \
    (defined(__GFX9__) || defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__))
#define WAVEFOLD_LOWERS_WAVE_ID 1
#else
#define WAVEFOLD_LOWERS_WAVE_ID 0
#endif

// hipRTC has no plugin that would turn the attributes into annotations.
#if defined(__WAVEFOLD_RTC__)
#define WAVEFOLD_ATTRIBUTE(name, arguments, ...) [[clang::annotate("wavefold." #name, __VA_ARGS__)]]
#elif defined(__WAVEFOLD__)
#define WAVEFOLD_ATTRIBUTE(name, arguments, ...) [[wavefold::name arguments]]
#else
#define WAVEFOLD_ATTRIBUTE(...)
#endif

// Kernel attributes. Write them before the kernel's other specifiers, but after extern "C".
// Without the plugin they are empty.

/// Every launch has this block shape: X[, Y[, Z]].
#define WAVEFOLD_BLOCK(...) WAVEFOLD_ATTRIBUTE(block, (__VA_ARGS__), __VA_ARGS__)
/// Every launch has Y = Z = 1.
#define WAVEFOLD_BLOCK_1D WAVEFOLD_ATTRIBUTE(block_1d, , 0)
/// In every launch, X is a multiple of the wave size.
#define WAVEFOLD_BLOCK_WHOLE_WAVES WAVEFOLD_ATTRIBUTE(block_whole_waves, , 0)
/// No optional rule touches this kernel or what it calls.
#define WAVEFOLD_OFF WAVEFOLD_ATTRIBUTE(off, , 0)
/// The same, if a constant holds. It may depend on the parameters of a template.
#define WAVEFOLD_OFF_IF(...) WAVEFOLD_ATTRIBUTE(off_if, (!!(__VA_ARGS__)), !!(__VA_ARGS__))

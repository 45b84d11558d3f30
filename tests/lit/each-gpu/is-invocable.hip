// RUN: %clang %gpu %plugin -O0 -Wall -Werror -DWAVE=%wave %s | %check
// RUN: %clang -x hip --cuda-host-only -nogpuinc -I%S/../Inputs -fsyntax-only -Wall -Werror %plugin %s
#include "bare.h"

// As HIP 7.15 uses it: the other arm would not compile for this GPU.
// CHECK-LABEL: {{^}}barrier:
// GFX12: s_barrier_signal
// GFX9: s_barrier{{$}}
// GFX10: s_barrier{{$}}
// GFX11: s_barrier{{$}}
KERNEL barrier() {
  if (__builtin_amdgcn_is_invocable(__builtin_amdgcn_s_barrier_signal))
    __builtin_amdgcn_s_barrier_signal(-1);
  else if (__builtin_amdgcn_is_invocable(__builtin_amdgcn_s_barrier))
    __builtin_amdgcn_s_barrier();
}

#if defined(__HIP_DEVICE_COMPILE__) && defined(__builtin_amdgcn_is_invocable)
#define IS(Macro) (TEXT(Macro)[0] == '1')
#define TEXT(Value) #Value
#define EXPECT(Builtin, Answer)                                                                    \
  static_assert(__builtin_amdgcn_is_invocable(Builtin) == (Answer), "")
EXPECT(__builtin_amdgcn_ds_bpermute, true);
EXPECT(__builtin_amdgcn_wave_id, true);
EXPECT(__builtin_amdgcn_no_such_thing, false);
EXPECT(__builtin_amdgcn_ballot_w32, WAVE == 32);
EXPECT(__builtin_amdgcn_permlanex16, !IS(__GFX9__));
EXPECT(__builtin_amdgcn_smfmac_f32_16x16x32_f16, IS(__gfx942__) || IS(__gfx950__));
EXPECT(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32, IS(__GFX11__) && WAVE == 32);
EXPECT(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12, IS(__GFX12__) && WAVE == 32);

// A program's own stand-in draws no warning.
#define __builtin_amdgcn_is_invocable(Builtin) __has_builtin(Builtin)
#endif

// Every pair in one translation unit, so that HIP's headers are parsed once.
#include <hip/hip_runtime.h>

#include "bytes.hip"
#include "masks.hip"
#include "reversal.hip"
#include "shuffles.hip"
#include "waves.hip"

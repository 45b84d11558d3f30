// As in HIP 5 and 6.
constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

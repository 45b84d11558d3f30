// Stands for the headers of HIP 7, which need no __AMDGCN_WAVEFRONT_SIZE.
#define HIP_VERSION_MAJOR 7

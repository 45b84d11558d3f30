// Stands for the headers of HIP 6.
#define HIP_VERSION_MAJOR 6

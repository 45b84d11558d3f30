// Every example in one program, for the tests, the measurements, and the timing of stock Clang.
#include <hip/hip_runtime.h>

#define EXAMPLES_WITHOUT_MAIN
#include "compact.hip"
#include "dequantize.hip"
#include "fft_reorder.hip"
#include "int4_gemv.hip"
#include "quantized_dot.hip"
#include "scan.hip"
#include "softmax.hip"
#include "spmv.hip"

int main() {
  int status = run_example<softmax_problem>(softmax);
  status |= run_example<compact_problem>(compact);
  status |= run_example<spmv_problem>(spmv);
  status |= run_example<dequantize_problem>(dequantize);
  status |= run_example<quantized_dot_problem>(quantized_dot);
  status |= run_example<int4_gemv_problem>(int4_gemv);
  status |= run_example<fft_reorder_problem>(fft_reorder);
  status |= run_example<scan_problem>(scan);
  return status;
}

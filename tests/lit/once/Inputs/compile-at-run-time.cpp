// compile-at-run-time SOURCE OUTPUT OPTION...: compiles with hipRTC, and prints its log and its verdict.
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier): HIP asks for this name.
#include <fstream>
#include <hip/hiprtc.h>
#include <iostream>
#include <sstream>

int main(int Count, const char **Arguments) {
  std::stringstream Source;
  Source << std::ifstream(Arguments[1]).rdbuf();
  hiprtcProgram Program = nullptr;
  hiprtcCreateProgram(&Program, Source.str().c_str(), "kernel.hip", 0, nullptr, nullptr);
  hiprtcResult Result = hiprtcCompileProgram(Program, Count - 3, Arguments + 3);
  auto Fetch = [&](auto GetSize, auto Get) {
    size_t Size = 0;
    GetSize(Program, &Size);
    std::string Bytes(Size, 0);
    Get(Program, Bytes.data());
    return Bytes;
  };
  std::cout << Fetch(hiprtcGetProgramLogSize, hiprtcGetProgramLog).c_str()
            << hiprtcGetErrorString(Result) << "\n";
  if (Result == HIPRTC_SUCCESS)
    std::ofstream(Arguments[2], std::ios::binary) << Fetch(hiprtcGetCodeSize, hiprtcGetCode);
}

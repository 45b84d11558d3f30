#include "llvm/Support/TargetSelect.h"

#include <gtest/gtest.h>

int main(int Count, char **Arguments) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  testing::InitGoogleTest(&Count, Arguments);
  return RUN_ALL_TESTS();
}

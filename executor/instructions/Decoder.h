// Turns machine code into instructions with their behaviour, through LLVM's disassembler.
#pragma once

#include "executor/state/Wave.h"

#include "llvm/Support/Error.h"

namespace wavefold::executor {

class Decoder {
public:
  /// Fails unless Cpu is a GFX9 to GFX12 processor.
  static llvm::Expected<Decoder> create(llvm::StringRef Cpu, unsigned WaveSize);

  const Processor &processor() const { return Gpu; }
  /// The instruction at the start of Bytes. It has no behaviour if it is invalid or unknown.
  Instruction decode(llvm::ArrayRef<uint8_t> Bytes) const;

private:
  std::shared_ptr<void> Disassembler;
  Processor Gpu;
};

} // namespace wavefold::executor

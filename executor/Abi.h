// What the runtime and the hardware set up before a kernel's first instruction, as LLVM's
// AMDGPUUsage describes it.
#pragma once

#include "executor/Launch.h"

namespace wavefold::executor {

class Dispatch {
public:
  Dispatch(const CodeObject &Code, const Kernel &Entry, const Launch &Shape)
      : Code(Code), Entry(Entry), Shape(Shape) {}

  /// Checks the launch, and maps the image, the buffers, the arguments and the dispatch packet.
  llvm::Error prepare(llvm::ArrayRef<Argument> Arguments);

  Dim3 blocks() const;
  uint64_t ldsSize() const;
  /// The waves of one block, ready to run.
  std::vector<std::unique_ptr<Wave>> startBlock(Dim3 BlockId, LocalMemory &Lds);

private:
  llvm::Error checkShape() const;
  llvm::Error writeArguments(llvm::ArrayRef<Argument> Arguments);
  uint64_t hiddenArgument(llvm::StringRef Kind) const;
  unsigned dimensions() const;
  void writePacket();
  void setScalars(Wave &W, Dim3 BlockId, unsigned WaveId) const;
  void setWorkItemIds(Wave &W, unsigned Lane, Dim3 Id) const;

  const CodeObject &Code;
  const Kernel &Entry;
  const Launch &Shape;
  GlobalMemory Memory;
  std::vector<uint8_t> Image, Kernargs, Packet;
  uint64_t KernargAddress = 0, PacketAddress = 0;
};

} // namespace wavefold::executor

// What the runtime and the hardware set up before a kernel's first instruction, as LLVM's
// AMDGPUUsage describes it.
#pragma once

#include "executor/launch/Launch.h"

namespace wavefold::executor {

/// Why a runtime would refuse a launch.
struct Refusal {
  enum Causes { Sizes, LaunchBounds, Lds } Cause;
  std::string Text;
};

class Dispatch {
public:
  /// Memory holds the image of Code at ImageAddress.
  Dispatch(const CodeObject &Code, uint64_t ImageAddress, const Kernel &Entry, const Launch &Shape,
           GlobalMemory &Memory)
      : Shape(Shape), Memory(Memory), Code(Code), ImageAddress(ImageAddress), Entry(Entry) {}

  std::optional<Refusal> checkShape() const;
  /// Checks the launch, and maps the arguments and the dispatch packet. Values points to the bytes
  /// of each explicit argument. Without a hostcall buffer, a kernel cannot print.
  llvm::Error prepare(const void *const *Values, uint64_t HostcallBuffer = 0);

  Dim3 blocks() const;
  uint64_t ldsSize() const;
  /// Null if the address is outside the image.
  const Instruction *instructionAt(uint64_t Address) const {
    return Code.instructionAt(Address - ImageAddress);
  }
  /// Replaces Waves with those of one block, ready to run.
  void startBlock(Dim3 BlockId, LocalMemory &Lds, std::vector<Wave> &Waves);

  const Launch &Shape;
  GlobalMemory &Memory;

private:
  uint64_t hiddenArgument(llvm::StringRef Kind, uint64_t HostcallBuffer);
  unsigned dimensions() const;
  void writePacket();
  uint64_t mapGridState();
  void setScalars(Wave &W, Dim3 BlockId) const;
  void setWorkItemIds(Wave &W, Dim3 Size, Dim3 &Next) const;

  const CodeObject &Code;
  uint64_t ImageAddress;
  const Kernel &Entry;
  std::vector<uint8_t> Kernargs, Packet, GridState;
};

} // namespace wavefold::executor

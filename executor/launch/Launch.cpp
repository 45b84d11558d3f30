#include "executor/launch/Launch.h"

#include "executor/launch/Blocks.h"
#include "executor/observers/Races.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// Buffers lie so far apart that no 32-bit offset leads from one into another, and each starts just
/// below a multiple of 4 GB, so that a lost carry shows. The image comes first.
constexpr uint64_t ImageAddress = 0x7000'ffff'ff00, Gap = 1ull << 36;

} // namespace

std::string Dim3::str() const { return (Twine(X) + "," + Twine(Y) + "," + Twine(Z)).str(); }

Expected<Counts> run(const CodeObject &Code, StringRef KernelName, const Launch &Shape,
                     ArrayRef<Argument> Arguments, RaceLog *Races) {
  RunOptions Options;
  if (Races)
    Options.CreateObserver = [Races] { return findRaces(*Races); };
  return run(Code, KernelName, Shape, Arguments, Options);
}

Expected<Counts> run(const CodeObject &Code, StringRef KernelName, const Launch &Shape,
                     ArrayRef<Argument> Arguments, const RunOptions &Options) {
  auto Found = Code.kernels().find(KernelName);
  if (Found == Code.kernels().end())
    return createStringError("no kernel is named '" + KernelName + "'; there are " +
                             join(Code.kernels().keys(), ", "));
  ArrayRef<Parameter> Parameters = Found->second.explicitParameters();
  if (Parameters.size() != Arguments.size())
    return createStringError("the kernel takes " + Twine(Parameters.size()) + " arguments, not " +
                             Twine(Arguments.size()));

  GlobalMemory Memory;
  std::vector<uint8_t> Image(Code.imageSize());
  Code.place(Image.data(), ImageAddress);
  Memory.map({ImageAddress, Image.size(), Image.data(), Region::Data, "the code object"});

  std::vector<uint64_t> Pointers(Arguments.size());
  std::vector<const void *> Values;
  for (auto [Index, Each, Given] : enumerate(Parameters, Arguments)) {
    std::string Name = "argument " + utostr(Index + 1);
    if (Each.Kind == "global_buffer" && Given.Kind != Argument::ByValue) {
      Pointers[Index] = ImageAddress + (Index + 1) * Gap;
      Memory.map({Pointers[Index], Given.Bytes.size(), Given.Bytes.data(),
                  Given.Kind == Argument::Writable ? Region::Data : Region::Constant, Name});
      Values.push_back(&Pointers[Index]);
    } else if (Given.Kind == Argument::ByValue && Given.Bytes.size() == Each.Size) {
      Values.push_back(Given.Bytes.data());
    } else {
      return createStringError(Name + " must be " + Each.Kind + ", of " + Twine(Each.Size) +
                               " bytes");
    }
  }
  Dispatch Started(Code, ImageAddress, Found->second, Shape, Memory);
  if (Error Failure = Started.prepare(Values.data()))
    return Failure;
  return runBlocks(Started, Options);
}

Counts staticCounts(const CodeObject &Code, const Kernel &Which) {
  Counts Total;
  for (uint64_t Offset = 0; Offset < Which.CodeSize;) {
    const Instruction &I = *Code.instructionAt(Which.Entry + Offset);
    Total.add(I.Kind, I.Partner != nullptr, I.IsBarrier);
    Offset += std::max(I.Size, 4u); // An invalid encoding has no size.
  }
  return Total;
}

} // namespace wavefold::executor

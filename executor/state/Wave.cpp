#include "executor/state/Wave.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::executor {

static void scramble(MutableArrayRef<uint32_t> Words, uint64_t Place) {
  uint32_t Value = garbage(Place);
  for (uint32_t &Word : Words)
    Word = (Value += 0x9e3779b9) | 0x01010101;
}

Wave::Wave(const Processor &Gpu, GlobalMemory &Global, LocalMemory &Lds, uint64_t ScratchSize,
           unsigned Index)
    : Gpu(Gpu), Global(Global), Lds(Lds), Index(Index) {
  for (unsigned Lane = 0; Lane < (ScratchSize != 0 ? size() : 1); ++Lane)
    Scratch.emplace_back(ScratchSize, (Index + 1) * MaxLanes + Lane);
  scramble(Scalars, ~uint64_t(Index));
  Scalars[Scc] &= 1;
  write(Operand::scalar(SharedBase, 2), GlobalMemory::SharedAperture);
  write(Operand::scalar(PrivateBase, 2), GlobalMemory::PrivateAperture);
}

void Wave::fillWithGarbage(unsigned Register) {
  Touched[Register] = true;
  scramble(Vectors[Register], Index * VectorRegisterCount + Register);
}

uint64_t Wave::readUniform(const Operand &Source) const {
  if (Source.Kind == Operand::Real)
    return bit_cast<uint32_t>(static_cast<float>(Source.RealValue));
  if (Source.Kind != Operand::Scalar)
    return Source.Value;
  return Make_64(Source.Words > 1 ? Scalars[Source.Register + 1] : 0, Scalars[Source.Register]);
}

void Wave::write(const Operand &Target, uint64_t Value, unsigned Lane) {
  for (unsigned Word = 0; Word < Target.Words; ++Word, Value >>= 32) {
    if (Target.Kind == Operand::Vector)
      vector(Target.Register + Word)[Lane] = Value;
    else if (Target.Kind == Operand::Scalar)
      Scalars[Target.Register + Word] = Value;
  }
}

uint64_t Wave::readMask(Operand Source) const {
  Source.Words = size() / 32;
  return readUniform(Source) & maskTrailingOnes<uint64_t>(size());
}

void Wave::writeMask(Operand Target, uint64_t Mask) {
  Target.Words = size() / 32;
  write(Target, Mask);
}

void Wave::fail(const Twine &Reason, Fault::Blames Whose) {
  if (State == Failed)
    return;
  Failure = Reason.str();
  Blame = Whose;
  State = Failed;
}

} // namespace wavefold::executor

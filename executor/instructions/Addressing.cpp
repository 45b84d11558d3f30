#include "executor/instructions/Addressing.h"

#include "executor/state/Snapshot.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {

Access::Access(Wave &W, const Instruction &I, const Addressing &Place, unsigned Size, bool Reads,
               bool Writes, ArrayRef<unsigned> Offsets)
    : W(W), I(I) {
  std::tie(Kind, this->Size, this->Reads, this->Writes, this->Offsets) =
      std::tie(Place.Kind, Size, Reads, Writes, Offsets);
  ArrayRef<Operand> Terms = Place.Terms;
  uint64_t Uniform = Place.Offset;
  if (Kind == Space::Buffer) {
    if (W.read(Terms[1]) != ScratchDescriptor)
      W.failAsUnsupported("a buffer access to something other than scratch");
    // The lanes' scratch is interleaved, so the scalar offset counts a whole wave's bytes.
    Uniform += W.read(Terms[2]) / W.size();
    Terms = Terms.take_front();
    Kind = Space::Scratch;
  }
  // scale_offset multiplies the term of one word that varies: a VGPR, or a scalar load's SGPR.
  uint64_t Scale = Place.IsScaled ? Size : 1;
  for (const Operand &Term : Terms)
    if (Term.Kind != Operand::Vector)
      Uniform +=
          W.read(Term) *
          (Kind == Space::Scalar && Term.Kind == Operand::Scalar && Term.Words == 1 ? Scale : 1);
  unsigned Count = Kind == Space::Scalar ? 1 : W.size();
  std::fill_n(Addresses.begin(), Count, Uniform);
  for (const Operand &Term : Terms)
    for (unsigned Word = 0; Term.Kind == Operand::Vector && Word < Term.Words; ++Word) {
      const VectorRegister &Values = W.vector(Term.Register + Word);
      if (W.Gpu.SignedOffsets && Term.Words == 1)
        for (unsigned Lane = 0; Lane < Count; ++Lane)
          Addresses[Lane] += int32_t(Values[Lane]) * Scale;
      else
        for (unsigned Lane = 0; Lane < Count; ++Lane)
          Addresses[Lane] += uint64_t(Values[Lane]) << 32 * Word;
    }
  if (Kind == Space::Flat && W.Gpu.ScratchAddressesNameLane)
    for (unsigned Lane : W.activeLanes()) {
      uint64_t Own = Addresses[Lane] ^ uint64_t(Lane) << 52;
      if (Own >> 32 << 32 == GlobalMemory::PrivateAperture)
        Addresses[Lane] = Own;
      else if (Own >> 58 == GlobalMemory::PrivateAperture >> 58)
        W.failAsUnsupported("an access to another lane's scratch");
    }
}

Access::~Access() {
  if (W.State != Wave::Failed)
    for (const auto &Each : W.Observers)
      Each->access(W, I, *this);
}

void Access::fail(unsigned Lane, uint64_t Address) {
  std::string Place;
  if (const LocalMemory *Local = localMemory(Lane))
    Place = std::string(Local == &W.Lds ? "at LDS" : "at scratch") + " address 0x" +
            utohexstr(uint32_t(Address), true) + " of 0x" + utohexstr(Local->limit(), true);
  else if (const Region *Hit = W.Global.regionAt(Address); Hit && Hit->Use == Region::Lacking)
    return W.failAsUnsupported(Hit->Name + " is not supported");
  else
    Place = W.Global.describe(Address);
  W.fail((Kind == Space::Scalar ? "the wave" : "lane " + utostr(Lane)) +
         (Writes ? " writes " : " reads ") + utostr(Size) + " bytes out of bounds, " + Place);
}

void Access::noteResult(const Operand &Result) {
  if (Kind == Space::Scratch || !W.exec())
    return;
  unsigned Lane = *W.activeLanes().begin();
  W.noteRead(Addresses[Lane], W.vector(Result.Register)[Lane]);
}

void Access::loadScalars(const Operand &Result) {
  uint64_t &Address = Addresses[0] &= -uint64_t(std::min(Size, 4u));
  // The compiler widens a load to its alignment, which can take it past the end of the data.
  unsigned Present = Size;
  if (Size <= 16 && Address % Size == 0)
    if (const Region *Owner = W.Global.regionAt(Address))
      Present = std::clamp<uint64_t>(Owner->partFrom(Address).Size, 1, Size);
  const uint8_t *Bytes = W.Global.find(Address, Present, false);
  if (!Bytes)
    return fail(0, Address);

  uint32_t *Words = &W.Scalars[Result.Register];
  std::fill_n(Words, Result.Words, Size < 4 ? 0 : garbage(0));
  std::memcpy(Words, Bytes, Present);
  if (W.Global.HasStaleCache)
    W.Global.Saved->overlay(Address, Words, Present);
}

} // namespace wavefold::executor

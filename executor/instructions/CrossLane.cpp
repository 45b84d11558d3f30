// Instructions that move values between lanes or registers, other than DPP.
#include "executor/instructions/Units.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// What a lane gets from an inactive source lane.
enum class InactiveSource { Zero, Fetch, KeepDestination };

InactiveSource inactivePolicy(bool Fetch, bool BoundControl) {
  return Fetch          ? InactiveSource::Fetch
         : BoundControl ? InactiveSource::Zero
                        : InactiveSource::KeepDestination;
}

/// Whether the run's options say what an inactive lane gives.
bool setsOpenReads(const Wave &W) { return W.Inactive.Word || W.Inactive.ZeroedReads; }

uint32_t openRead(Wave &W) {
  if (W.Inactive.ZeroedReads)
    ++*W.Inactive.ZeroedReads;
  return W.Inactive.Word;
}

/// Each of the Writers reads Values in the lane that Source names.
template <class Function>
void gather(Wave &W, const Operand &Destination, const VectorRegister &Values, uint64_t Writers,
            InactiveSource Policy, Function Source) {
  VectorRegister Result = W.vector(Destination.Register);
  uint64_t Active = W.exec();
  for (unsigned Lane : lanes(Writers)) {
    unsigned From = Source(Lane);
    bool IsActive = Active >> From & 1;
    if (!IsActive && Policy == InactiveSource::Zero)
      Result[Lane] = 0;
    else if (!IsActive && setsOpenReads(W))
      Result[Lane] = openRead(W);
    else if (IsActive || Policy == InactiveSource::Fetch)
      Result[Lane] = Values[From];
  }
  W.vector(Destination.Register) = Result;
}

template <class Function>
void gather(Wave &W, const Instruction &I, unsigned ValueOperand, InactiveSource Policy,
            Function Source) {
  gather(W, I.Operands[0], W.vector(I.Operands[ValueOperand].Register), W.exec(), Policy, Source);
}

/// The lane that ds_permute or ds_bpermute addresses. GFX10 and GFX11 permute each half apart.
auto addressedLane(Wave &W, const Instruction &I) {
  unsigned Within = (W.Gpu.Generation == 10 || W.Gpu.Generation == 11 ? 32 : W.size()) - 1;
  return [Within, Offset = I.Field, &Addresses = W.vector(I.Operands[1].Register)](unsigned Lane) {
    return (Lane & ~Within) | ((Addresses[Lane] + Offset) / 4 & Within);
  };
}

void backwardPermute(Wave &W, const Instruction &I) {
  uint64_t Unanswered = 0;
  for (unsigned Lane : lanes(W.Inactive.Word ? W.exec() : 0))
    Unanswered |= (~W.exec() >> addressedLane(W, I)(Lane) & 1) << Lane;
  gather(W, I, 2, InactiveSource::Zero, addressedLane(W, I));
  for (unsigned Lane : lanes(Unanswered))
    W.write(I.Operands[0], W.Inactive.Word, Lane);
}

void forwardPermute(Wave &W, const Instruction &I) {
  VectorRegister Received{};
  for (unsigned Lane : W.activeLanes())
    Received[addressedLane(W, I)(Lane)] = W.read(I.Operands[2], Lane);
  for (unsigned Lane : W.activeLanes())
    W.write(I.Operands[0], Received[Lane], Lane);
}

/// The source of a lane, both counted within a group of 32.
unsigned swizzled(unsigned Pattern, unsigned Lane) {
  unsigned Low = Pattern & 31, Middle = Pattern >> 5 & 31, High = Pattern >> 10 & 31;
  if (Pattern >= 0xe000) // FFT
    return reverseBits(Lane) >> 27 >> popcount(Low) | (Lane & Low);
  if (Pattern >= 0xc000) // Rotate
    return (Lane & Low) | ((High & 1 ? Lane - Middle : Lane + Middle) & ~Low & 31);
  if (Pattern >= 0x8000) // Within quads
    return (Lane & ~3) | (Pattern >> Lane % 4 * 2 & 3);
  return ((Lane & Low) | Middle) ^ High;
}

void swizzle(Wave &W, const Instruction &I) {
  gather(W, I, 1, InactiveSource::Zero,
         [&](unsigned Lane) { return (Lane & 32) | swizzled(I.Field, Lane & 31); });
}

/// v_permlane16 reads the lane's own row and v_permlanex16 the row beside it.
void permuteRows(Wave &W, const Instruction &I) {
  SmallVector<unsigned, 8> Flags = I.list("op_sel");
  Flags.resize(2);
  unsigned Across = StringRef(I.Name).contains("x16") ? 16 : 0;
  gather(W, I, 1, inactivePolicy(Flags[0], Flags[1]), [&](unsigned Lane) {
    uint64_t Selector = W.read(I.Operands[2], Lane);
    if (I.Operands.size() == 4)
      Selector = Make_64(W.read(I.Operands[3]), Selector) >> Lane % 16 * 4;
    return ((Lane & ~15) ^ Across) | (Selector & 15);
  });
}

void swapHalves(Wave &W, const Instruction &I) {
  if (W.size() == 64)
    gather(W, I, 1, InactiveSource::Fetch, [](unsigned Lane) { return Lane ^ 32; });
}

/// Swaps the odd groups of lanes of the first operand with the even groups of the second.
void swapGroups(Wave &W, const Instruction &I) {
  if (W.exec() != ~0ull)
    return W.failAsUnsupported(
        "a permlane swap in a partial wave, where AMD's guide and its emulators disagree");
  unsigned Group = I.Name == "v_permlane16_swap_b32" ? 16 : 32;
  uint64_t Odd = Group == 16 ? 0xffff0000ffff0000 : 0xffffffff00000000;
  VectorRegister First = W.vector(I.Operands[0].Register);
  VectorRegister Second = W.vector(I.Operands[1].Register);
  auto Opposite = [&](unsigned Lane) { return Lane ^ Group; };
  gather(W, I.Operands[0], Second, Odd, InactiveSource::Fetch, Opposite);
  gather(W, I.Operands[1], First, ~Odd, InactiveSource::Fetch, Opposite);
}

void swapRegisters(Wave &W, const Instruction &I) {
  uint32_t Mask = I.Name == "v_swap_b16" ? 0xffff : ~0u;
  unsigned FirstShift = I.Operands[0].HighHalf * 16, SecondShift = I.Operands[1].HighHalf * 16;
  for (unsigned Lane : W.activeLanes()) {
    uint32_t &First = W.vector(I.Operands[0].Register)[Lane];
    uint32_t &Second = W.vector(I.Operands[1].Register)[Lane];
    uint32_t Difference = (First >> FirstShift ^ Second >> SecondShift) & Mask;
    First ^= Difference << FirstShift;
    Second ^= Difference << SecondShift;
  }
}

void readFirstLane(Wave &W, const Instruction &I) {
  W.write(I.Operands[0], W.read(I.Operands[1], W.exec() ? countr_zero(W.exec()) : 0));
}

void readLane(Wave &W, const Instruction &I) {
  unsigned Lane = W.read(I.Operands[2]) % W.size();
  bool IsOpen = !(W.exec() >> Lane & 1) && !W.HoldsScalars[I.Operands[1].Register];
  W.write(I.Operands[0], IsOpen && setsOpenReads(W) ? openRead(W) : W.read(I.Operands[1], Lane));
}

void writeLane(Wave &W, const Instruction &I) {
  W.HoldsScalars.set(I.Operands[0].Register);
  W.write(I.Operands[0], W.read(I.Operands[1]), W.read(I.Operands[2]) % W.size());
}

const std::pair<const char *, void (*)(Wave &, const Instruction &)> Moves[] = {
    {"ds_bpermute_b32", backwardPermute},
    {"ds_permute_b32", forwardPermute},
    {"ds_swizzle_b32", swizzle},
    {"v_permlane16_b32 v_permlanex16_b32 v_permlane16_var_b32 v_permlanex16_var_b32", permuteRows},
    {"v_permlane64_b32", swapHalves},
    {"v_permlane16_swap_b32 v_permlane32_swap_b32", swapGroups},
    {"v_swap_b32 v_swap_b16", swapRegisters},
    {"v_readfirstlane_b32", readFirstLane},
    {"v_readlane_b32", readLane},
    {"v_writelane_b32", writeLane},
};

} // namespace

Behaviour bindCrossLane(Instruction &I) {
  for (auto [Names, Execute] : Moves)
    if (isAmong(I.Name, Names) && I.hasOnly("offset op_sel fi bound_ctrl")) {
      I.ReadsResults = StringRef(I.Name).contains("_swap");
      I.Results = I.ReadsResults ? 2 : 1;
      return Execute;
    }
  return {};
}

} // namespace wavefold::executor

#include "backend-passes/lanes/Moves.h"

#include "lowering/Compat.h"

using namespace llvm;

namespace wavefold {
namespace {

// Each takes the parameter P and the lane L.

template <unsigned Period, unsigned Flip = 0> int selected(uint64_t P, unsigned L) {
  return ((L & -Period) ^ Flip) | (P >> (L % Period * Log2_32(Period)) & (Period - 1));
}
int inRow(unsigned L, uint64_t Position) {
  return Position < 16 ? (L & -16) | Position : ReadsZero;
}

int unmoved(uint64_t, unsigned L) { return L; }
int zero(uint64_t, unsigned) { return ReadsZero; }
int fixed(uint64_t P, unsigned) { return P; }
int flipped(uint64_t P, unsigned L) { return L ^ P; }
int rowShl(uint64_t P, unsigned L) { return inRow(L, L % 16 + P); }
int rowShr(uint64_t P, unsigned L) { return inRow(L, L % 16 - P); }
int rowRor(uint64_t P, unsigned L) { return inRow(L, (L - P) % 16); }
int rowShare(uint64_t P, unsigned L) { return inRow(L, P); }
int rowMirror(uint64_t, unsigned L) { return L ^ 15; }
int rowHalfMirror(uint64_t, unsigned L) { return L ^ 7; }
int waveShl(uint64_t, unsigned L) { return L < 63 ? L + 1 : ReadsZero; }
int waveShr(uint64_t, unsigned L) { return L > 0 ? L - 1 : ReadsZero; }
int waveRol(uint64_t, unsigned L) { return (L + 1) % 64; }
int waveRor(uint64_t, unsigned L) { return (L - 1) % 64; }
int rowBcast15(uint64_t, unsigned L) { return L >= 16 ? (L & -16) - 1 : ReadsAnything; }
int rowBcast31(uint64_t, unsigned L) { return L >= 32 ? 31 : ReadsAnything; }
/// Within 32 lanes: the low five bits of P say which bits to keep, the next five which to flip.
int swizzled(uint64_t P, unsigned L) { return (L & 32) | ((L & P & 31) ^ (P >> 5)); }

using K = MoveKind;
// clang-format off
constexpr MoveKind Moves[] = {
  // name             needs                     performs          parameters   form           control
  {"the lane itself", nullptr,                  unmoved,          {0, 0},      K::Unmoved},
  {"zero",            nullptr,                  zero,             {0, 0},      K::Zero},
  {"row_shl",         nullptr,                  rowShl,           {1, 15},     K::DPP16,      0x100},
  {"row_shr",         nullptr,                  rowShr,           {1, 15},     K::DPP16,      0x110},
  {"quad_perm",       nullptr,                  selected<4>,      {0, 0, 4},   K::DPP16,      0x000},
  {"row_xmask",       &Target::hasRowXMask,     flipped,          {1, 15},     K::DPP16,      0x160},
  {"row_ror",         nullptr,                  rowRor,           {1, 15},     K::DPP16,      0x120},
  {"row_mirror",      nullptr,                  rowMirror,        {0, 0},      K::DPP16,      0x140},
  {"row_half_mirror", nullptr,                  rowHalfMirror,    {0, 0},      K::DPP16,      0x141},
  {"row_share",       &Target::hasRowShare,     rowShare,         {0, 15},     K::DPP16,      0x150},
  {"wave_shl",        &Target::hasWaveWideDPP,  waveShl,          {0, 0},      K::DPP16,      0x130},
  {"wave_shr",        &Target::hasWaveWideDPP,  waveShr,          {0, 0},      K::DPP16,      0x138},
  {"wave_rol",        &Target::hasWaveWideDPP,  waveRol,          {0, 0},      K::DPP16,      0x134},
  {"wave_ror",        &Target::hasWaveWideDPP,  waveRor,          {0, 0},      K::DPP16,      0x13c},
  {"row_bcast:15",    &Target::hasWaveWideDPP,  rowBcast15,       {0, 0},      K::DPP16,      0x142},
  {"row_bcast:31",    &Target::hasWaveWideDPP,  rowBcast31,       {0, 0},      K::DPP16,      0x143},
  {"dpp8",            &Target::hasDPP8,         selected<8>,      {0, 0, 8},   K::DPP8},
  {"permlane16",      &Target::hasPermlane16,   selected<16>,     {0, 0, 16},  K::Permlane16},
  {"permlanex16",     &Target::hasPermlane16,   selected<16, 16>, {0, 0, 16},  K::PermlaneX16},
  {"readlane",        nullptr,                  fixed,            {0, 63},     K::ReadLane},
  {"permlane64",      &Target::hasPermlane64,   flipped,          {32, 32},    K::Permlane64},
  {"permlane16_swap", &Target::hasPermlaneSwap, flipped,          {16, 16},    K::Swap},
  {"permlane32_swap", &Target::hasPermlaneSwap, flipped,          {32, 32},    K::Swap},
  {"ds_swizzle",      nullptr,                  swizzled,         {0, 1023},   K::Swizzle},
};
// clang-format on

Value *zeroUnlessActive(WaveBuilder &B, Value *Word, unsigned Lane) {
  // One half of exec takes one s_bitcmp, and no constant.
  Value *Half = B.CreateTrunc(B.CreateLShr(B.ballot(B.getTrue()), Lane & 32), B.getInt32Ty());
  return B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Half, laneBit(Lane % 32))), Word,
                        B.getInt32(0));
}

/// v_permlane64 ignores exec: this gives 0 wherever lane ^ 32 is inactive.
Value *zeroIfPartnerInactive(WaveBuilder &B, Value *Moved) {
  Value *Exec = B.ballot(B.getTrue());
  Value *Up = B.CreateShl(Exec, 32), *Down = B.CreateLShr(Exec, 32);
  return B.CreateSelect(B.inverseBallot(B.CreateOr(Up, Down)), Moved, B.getInt32(0));
}

/// A swap trades the upper part of its first register for the lower part of its second. Two of
/// them carry both parts of one word across.
Value *swapParts(WaveBuilder &B, Value *Word, unsigned Distance) {
  auto Swap = [&](Value *First, Value *Second) {
    return B.CreateIntrinsic(compat::permlaneSwap(Distance), {},
                             {First, Second, B.getFalse(), B.getFalse()});
  };
  Value *Once = Swap(Word, B.CreateFreeze(PoisonValue::get(Word->getType())));
  Value *Upper = B.CreateExtractValue(Once, 1);
  return B.CreateExtractValue(Swap(Upper, B.CreateExtractValue(Once, 0)), 0);
}

} // namespace

ArrayRef<MoveKind> allMoves() { return Moves; }

unsigned MoveKind::vectorInstructions() const {
  switch (Emitted) {
  case Unmoved:
  case Zero:
  case Swizzle:
    return 0;
  case ReadLane: // Its result usually has to go back to a VGPR.
  case Permlane64:
    return 2;
  case Swap:
    return 3;
  default:
    return 1;
  }
}

unsigned MoveKind::overhead() const {
  switch (Emitted) {
  case Unmoved:
  case Zero:
  case DPP16:
    return 0;
  case DPP8:
    return 1;
  case Permlane16:
  case PermlaneX16:
    return 2;
  default:
    return 4;
  }
}

LaneMask WriteMask::lanes() const {
  LaneMask Row = 0, Lanes = 0;
  for (unsigned Bank = 0; Bank < 4; ++Bank)
    Row |= (Banks >> Bank & 1) * 0xf << 4 * Bank;
  for (unsigned Index = 0; Index < 4; ++Index)
    Lanes |= (Rows >> Index & 1) * Row << 16 * Index;
  return Lanes;
}

Value *emitMove(WaveBuilder &B, const Move &Chosen, Value *Word, bool IsFull, WriteMask Written,
                Value *Old) {
  uint64_t P = Chosen.Parameter;
  auto Call = [&](Intrinsic::ID Id, ArrayRef<Value *> Arguments) {
    return B.CreateIntrinsic(Word->getType(), Id, Arguments);
  };
  // With bound_ctrl set and fetch-inactive clear, a missing or inactive source reads as 0.
  Value *BoundControl = B.getTrue(), *FetchInactive = B.getFalse();
  Old = Old ? Old : PoisonValue::get(Word->getType());

  switch (Chosen.Kind->Emitted) {
  case K::Unmoved:
    return Word;
  case K::Zero:
    return B.getInt32(0);
  case K::DPP16:
    return Call(Intrinsic::amdgcn_update_dpp,
                {Old, Word, B.getInt32(Chosen.Kind->Control + P), B.getInt32(Written.Rows),
                 B.getInt32(Written.Banks), BoundControl});
  case K::DPP8:
    return Call(Intrinsic::amdgcn_mov_dpp8, {Word, B.getInt32(P)});
  case K::Permlane16:
  case K::PermlaneX16:
    return Call(
        Chosen.Kind->Emitted == K::Permlane16 ? Intrinsic::amdgcn_permlane16
                                              : Intrinsic::amdgcn_permlanex16,
        {Old, Word, B.getInt32(Lo_32(P)), B.getInt32(Hi_32(P)), FetchInactive, BoundControl});
  case K::ReadLane: {
    Value *Read = Call(Intrinsic::amdgcn_readlane, {Word, B.getInt32(P)});
    return IsFull ? Read : zeroUnlessActive(B, Read, P);
  }
  case K::Permlane64: {
    Value *Moved = Call(Intrinsic::amdgcn_permlane64, {Word});
    return IsFull ? Moved : zeroIfPartnerInactive(B, Moved);
  }
  case K::Swap:
    assert(IsFull && "a swap is planned only for a full wave");
    return swapParts(B, Word, P);
  case K::Swizzle:
    // The offset holds an and mask, an or mask and an xor mask.
    return Call(Intrinsic::amdgcn_ds_swizzle, {Word, B.getInt32((P & 31) | P >> 5 << 10)});
  }
  llvm_unreachable("every form is handled");
}

} // namespace wavefold

// Moves whose register is chosen at run time: by m0, or on GFX9 by the index mode.
#include "executor/instructions/Units.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

void moveIndexed(Wave &W, const Instruction &I, unsigned SourceIndex, unsigned ResultIndex) {
  auto Shift = [&](Operand Place, uint64_t Index) {
    uint64_t Limit = Place.Kind == Operand::Vector ? FirstAccumulator : Vcc;
    if (Index != 0 && Place.Register + Index + Place.Words > Limit)
      W.fail("the register index " + Twine(Index) + " is out of bounds");
    else
      Place.Register += Index;
    return Place;
  };
  if (I.Kind == InstructionKind::Vector && !W.exec())
    return;
  Operand To = Shift(I.Operands[0], ResultIndex), From = Shift(I.Operands[1], SourceIndex);
  for (unsigned Lane : lanes(I.Kind == InstructionKind::Vector ? W.exec() : 1))
    W.write(To, W.read(From, Lane), Lane);
}

enum IndexedOperands { FirstSource = 1, Result = 8 };

} // namespace

void executeInIndexMode(Wave &W, const Instruction &I) {
  if (I.Name != "v_mov_b32" || !I.Modifiers.empty())
    return W.failAsUnsupported("unknown instruction in index mode");
  unsigned Index = W.Scalars[M0] & 0xff;
  bool ShiftsSource = W.IndexMode & FirstSource && I.Operands[1].Kind == Operand::Vector;
  moveIndexed(W, I, ShiftsSource ? Index : 0, W.IndexMode & Result ? Index : 0);
}

Behaviour bindIndexing(Instruction &I) {
  if (I.Name == "s_set_gpr_idx_on")
    return [](Wave &W, const Instruction &I) {
      W.IndexMode = I.Field >> 8 & 15;
      W.Scalars[M0] = W.IndexMode << 12 | (W.read(I.Operands[0]) & 0xff);
    };
  if (I.Name == "s_set_gpr_idx_off")
    return [](Wave &W, const Instruction &) { W.IndexMode = 0; };
  bool FromIndexed = isAmong(I.Name, "s_movrels_b32 s_movrels_b64 v_movrels_b32 v_movrelsd_b32");
  bool ToIndexed = isAmong(I.Name, "s_movreld_b32 s_movreld_b64 v_movreld_b32 v_movrelsd_b32");
  if ((!FromIndexed && !ToIndexed) || !I.Modifiers.empty())
    return {};
  I.Results = 1;
  return [=](Wave &W, const Instruction &I) {
    moveIndexed(W, I, FromIndexed ? W.Scalars[M0] : 0, ToIndexed ? W.Scalars[M0] : 0);
  };
}

} // namespace wavefold::executor

// Branches, calls, barriers, the exec-saving instructions, and those that only concern timing.
#include "executor/instructions/Operations.h"
#include "executor/instructions/Units.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

void branchIf(bool Taken, Wave &W, const Instruction &I) {
  if (Taken)
    W.Pc += int16_t(I.Field) * 4;
}

uint64_t vcc(const Wave &W) { return W.readMask(Operand::scalar(Vcc, 2)); }

void call(Wave &W, const Instruction &I) {
  uint64_t Target = W.read(I.Operands[1]);
  W.write(I.Operands[0], std::exchange(W.Pc, Target));
}

/// One wave of each block comes here, and gives the number of the others. It polls until all have.
void waitForGrid(Wave &W, const Instruction &I) {
  auto &[Arrived, Passed] = W.Global.GridBarrier;
  if (!W.GridBarrierTurn) {
    W.GridBarrierTurn = Passed;
    if (Arrived++ == W.read(I.Operands[0], W.exec() ? *W.activeLanes().begin() : 0))
      std::tie(Arrived, Passed) = std::pair(0, Passed + 1);
  }
  W.noteRead(0, Passed);
  if (W.GridBarrierTurn == Passed)
    W.Pc -= I.Size;
  else
    W.GridBarrierTurn.reset();
}

using Step = void (*)(Wave &, const Instruction &);
#define STEP(...) [](Wave &W, [[maybe_unused]] const Instruction &I) { __VA_ARGS__; }

const std::pair<const char *, Step> Steps[] = {
    {"s_branch", STEP(branchIf(true, W, I))},
    {"s_cbranch_scc0", STEP(branchIf(!W.Scalars[Scc], W, I))},
    {"s_cbranch_scc1", STEP(branchIf(W.Scalars[Scc], W, I))},
    {"s_cbranch_vccz", STEP(branchIf(!vcc(W), W, I))},
    {"s_cbranch_vccnz", STEP(branchIf(vcc(W), W, I))},
    {"s_cbranch_execz", STEP(branchIf(!W.exec(), W, I))},
    {"s_cbranch_execnz", STEP(branchIf(W.exec(), W, I))},
    {"s_getpc_b64 s_get_pc_i64", STEP(W.write(I.Operands[0], W.Pc))},
    {"s_setpc_b64 s_set_pc_i64", STEP(W.Pc = W.read(I.Operands[0]))},
    {"s_add_pc_i64",
     STEP(W.Pc += I.Size == 8 ? int32_t(I.Operands[0].Value) : W.read(I.Operands[0]))},
    {"s_swappc_b64 s_swap_pc_i64", call},
    {"s_barrier s_barrier_wait", STEP(W.State = Wave::AtBarrier)},
    {"ds_gws_barrier", waitForGrid},
    {"s_sleep", STEP(if (W.Global.ServeRequests) W.Global.ServeRequests())},
    {"s_endpgm", STEP(W.State = Wave::Ended)},
    {"s_trap s_sethalt", STEP(W.fail("the kernel trapped"))},
};

/// Memory is coherent here and each instruction completes before the next, so these do nothing.
bool hasNoEffect(const Instruction &I) {
  static const StringRef Prefixes[] = {
      "s_wait",          "s_nop",         "v_nop",      "s_delay_alu",
      "s_clause",        "s_prefetch",    "s_setprio",  "s_set_inst_prefetch",
      "s_inst_prefetch", "s_denorm_mode", "s_dcache_",  "buffer_gl",
      "buffer_inv",      "buffer_wb",     "global_inv", "global_wb",
      "global_prefetch", "flat_prefetch"};
  StringRef Name = I.Name, Text = I.Text;
  // Scratch is addressed by lane, not through its base, denormals are always kept, floats are rounded to nearest, and no access
  // is replayed.
  if (Name.starts_with("s_setreg"))
    return Text.contains("FLAT_SCR") || Text.contains("MODE, 4, 2") ||
           Text.contains("MODE, 25, 1") || Text.ends_with("MODE, 2, 2), 0");
  return Text.contains("MSG_DEALLOC_VGPRS") || Text == "s_barrier_signal -1" ||
         any_of(Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// The clocks, and the wave's place in the GPU, which is always the first and in no cluster.
Step bindStatusRead(const Instruction &I) {
  StringRef Register = I.Name == "s_getreg_b32" ? StringRef(I.Text).split("HW_REG_").second : "";
  if (startsWithAny(Register, {"HW_ID", "WAVE_HW_ID", "XCC_ID", "IB_STS2, 6, 4"}))
    return STEP(W.write(I.Operands[0], 0));
  if (Register.starts_with("SHADER_CYCLES_HI"))
    return STEP(W.write(I.Operands[0], W.Clock >> 32));
  if (Register.starts_with("SHADER_CYCLES") || isAmong(I.Name, "s_memtime s_memrealtime") ||
      StringRef(I.Text).contains("MSG_RTN_GET_REALTIME"))
    return STEP(W.write(I.Operands[0], W.Clock += 1000));
  return nullptr;
}

/// s_OP_saveexec: the destination gets exec, and exec gets OP(source, exec).
Behaviour bindSaveExec(StringRef Name) {
  auto [Logic, Width] = Name.split("_saveexec");
  std::optional<Operation> Op = findOperation((Logic + Width).str());
  if (!Op)
    return {};
  return [Op = *Op](Wave &W, const Instruction &I) {
    Operand Mask = Operand::scalar(Exec, Op.result().Bits / 32);
    Inputs In;
    In.A = W.read(I.Operands[1]);
    In.B = W.read(Mask);
    W.write(I.Operands[0], In.B);
    W.write(Mask, Op.Compute.OneLane(In).Integer);
    W.Scalars[Scc] = W.read(Mask) != 0;
  };
}

} // namespace

Behaviour bindControl(Instruction &I) {
  if (hasNoEffect(I))
    return [](Wave &, const Instruction &) {};
  if (Step Read = bindStatusRead(I)) {
    I.Results = 1;
    return Read;
  }
  bool SavesExec = StringRef(I.Name).contains("_saveexec");
  I.Results = SavesExec || isAmong(I.Name, "s_getpc_b64 s_get_pc_i64 s_swappc_b64 s_swap_pc_i64");
  if (SavesExec)
    return bindSaveExec(I.Name);
  for (auto [Names, Execute] : Steps)
    if (isAmong(I.Name, Names))
      return Execute;
  return {};
}

} // namespace wavefold::executor

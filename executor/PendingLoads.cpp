#include "executor/PendingLoads.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// The number that s_waitcnt or one of its like gives for a counter.
std::optional<unsigned> limitOf(const Instruction &I, StringRef Counter) {
  if (I.Name == ("s_waitcnt_" + Counter).str())
    return I.Field;
  unsigned Limit = 0;
  StringRef Number = StringRef(I.Text).split((" " + Counter + "(").str()).second;
  return Number.consumeInteger(10, Limit) ? std::nullopt : std::optional(Limit);
}

void describeWait(Instruction &I, const Processor &Gpu) {
  StringRef Name = I.Name;
  auto &Limits = I.WaitsUntil;
  if (Gpu.Generation < 12) {
    Limits[VectorQueue] = limitOf(I, "vmcnt");
    Limits[LdsQueue] = Limits[ScalarQueue] = limitOf(I, "lgkmcnt");
  } else if (isAmong(Name, "s_waitcnt s_wait_idle")) {
    Limits.fill(0);
  } else {
    if (Name.starts_with("s_wait_loadcnt"))
      Limits[VectorQueue] = I.Field >> (Name.ends_with("dscnt") ? 8 : 0) & 63;
    if (Name.ends_with("dscnt"))
      Limits[LdsQueue] = I.Field & 63;
    if (Name.ends_with("kmcnt"))
      Limits[ScalarQueue] = I.Field & 31;
  }
  // Scalar loads arrive in any order.
  if (Limits[ScalarQueue] != 0u)
    Limits[ScalarQueue].reset();
  I.Waits = true;
}

} // namespace

void describeQueues(Instruction &I, const Processor &Gpu) {
  StringRef Name = I.Name;
  if (Name.starts_with("s_wait"))
    return describeWait(I, Gpu);
  if (startsWithAny(Name, {"s_load", "s_memtime", "s_memrealtime", "s_sendmsg_rtn"}))
    I.Queues = 1 << ScalarQueue;
  if (I.Kind == InstructionKind::Lds || Name.starts_with("flat_"))
    I.Queues = 1 << LdsQueue;
  // From GFX10 on, stores have a counter of their own.
  if (I.Kind == InstructionKind::Memory &&
      (Gpu.Generation == 9 || I.Results != 0 || Name == "global_inv"))
    I.Queues |= 1 << VectorQueue;
  // From GFX11 on, the halves of a register may hold values of their own.
  if (Gpu.Generation >= 11 && I.Queues && (Name.contains("_d16") || Name.ends_with("16")))
    I.MovedHalves = Name.contains("_hi") ? HighHalf : LowHalf;
  if (I.Results != 0 && I.Queues && !Name.contains("_d16"))
    I.MovedHalves = BothHalves;
}

bool PendingLoads::usesOtherHalf(const Instruction &I, RegisterId Register) const {
  unsigned Used = 0;
  for (const Operand &Each : I.Operands)
    if (is_contained(Each.registers(), Register))
      Used |= Each.HighHalf ? HighHalf : Each.LowHalf ? LowHalf : I.MovedHalves;
  return Used != 0 && !(Used & LoadedHalves[Register]);
}

void PendingLoads::issue(const Instruction &I, unsigned Answering) {
  for (RegisterId Register : I.Writes)
    LoadedHalves[Register] =
        Halves(I.MovedHalves | (Awaited[Register] ? LoadedHalves[Register] : 0));
  for (unsigned Queue = 0; Queue < QueueCount; ++Queue) {
    if (!(I.Queues >> Queue & 1))
      continue;
    ++Issued[Queue];
    if (!(Answering >> Queue & 1))
      continue;
    for (RegisterId Register : I.Writes) {
      if (Awaited[Register] >> Queue & 1)
        erase_if(Loads[Queue], [&](const Load &Each) { return Each.Register == Register; });
      Awaited[Register] |= 1 << Queue;
      Loads[Queue].push_back({Issued[Queue], Register});
    }
  }
}

bool PendingLoads::wait(const Instruction &I) {
  bool IsNewTrip = false;
  for (auto [Queue, Limit] : enumerate(I.WaitsUntil)) {
    if (!Limit)
      continue;
    auto *Next = Loads[Queue].begin();
    for (; Next != Loads[Queue].end() && Next->Ticket + *Limit <= Issued[Queue]; ++Next) {
      Awaited[Next->Register] &= ~(1 << Queue);
      IsNewTrip |= Queue == LdsQueue && Next->Ticket > IssuedAtLastTrip;
    }
    Loads[Queue].erase(Loads[Queue].begin(), Next);
  }
  if (IsNewTrip)
    IssuedAtLastTrip = Issued[LdsQueue];
  return IsNewTrip;
}

} // namespace wavefold::executor

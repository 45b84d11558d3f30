#include "isa/Queues.h"

using namespace llvm;

namespace wavefold::assembly {

static unsigned lastNumberOf(const Statement &I) {
  return I.Operands.empty() ? 0 : I.Operands.back().Value;
}

/// The number that s_waitcnt or one of its like gives for a counter.
static std::optional<unsigned> limitOf(const Statement &I, StringRef Counter) {
  if (I.Name == ("s_waitcnt_" + Counter).str())
    return lastNumberOf(I);
  unsigned Limit = 0;
  StringRef Number = StringRef(I.Text).split((" " + Counter + "(").str()).second;
  return Number.consumeInteger(10, Limit) ? std::nullopt : std::optional(Limit);
}

bool loadsResult(const Statement &I) {
  StringRef Name = I.Name;
  if (Name.contains("_atomic"))
    return I.has("glc") || I.has("sc0") || I.modifier("th").value_or("").ends_with("_RETURN");
  return any_of(std::array{"_load", "_read", "_rtn", "permute", "_swizzle", "_sample"},
                [&](StringRef Part) { return Name.contains(Part); });
}

QueueUse::QueueUse(const Statement &I, unsigned Generation) {
  StringRef Name = I.Name;
  if (startsWithAny(Name, {"s_load", "s_memtime", "s_memrealtime", "s_sendmsg_rtn"}))
    Joins = 1 << ScalarQueue;
  if (I.Kind == InstructionKind::Lds || Name.starts_with("flat_"))
    Joins = 1 << LdsQueue;
  if (I.Kind == InstructionKind::Memory) {
    if (Generation == 9 || loadsResult(I) || Name == "global_inv")
      Joins |= 1 << VectorQueue;
    else if (!Name.ends_with("_inv"))
      Joins |= 1 << StoreQueue;
  }

  Waits = Name.starts_with("s_wait");
  if (!Waits)
    return;
  if (Generation < 12) {
    WaitsUntil = {limitOf(I, "vmcnt"), limitOf(I, "lgkmcnt"), limitOf(I, "lgkmcnt"),
                  limitOf(I, "vscnt")};
  } else if (isAmong(Name, "s_waitcnt s_wait_idle")) {
    WaitsUntil.fill(0);
  } else {
    unsigned Field = lastNumberOf(I), First = Field >> (Name.ends_with("dscnt") ? 8 : 0) & 63;
    if (Name.starts_with("s_wait_loadcnt"))
      WaitsUntil[VectorQueue] = First;
    if (Name.starts_with("s_wait_storecnt"))
      WaitsUntil[StoreQueue] = First;
    if (Name.ends_with("dscnt"))
      WaitsUntil[LdsQueue] = Field & 63;
    if (Name.ends_with("kmcnt"))
      WaitsUntil[ScalarQueue] = Field & 31;
  }
  // Scalar loads arrive in any order.
  if (WaitsUntil[ScalarQueue] != 0u)
    WaitsUntil[ScalarQueue].reset();
}

} // namespace wavefold::assembly

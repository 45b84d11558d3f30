#include "isa/Timing.h"

using namespace llvm;

namespace wavefold::assembly {
namespace {

struct TimingRow {
  Unit Runs;
  Duration Columns[3];
};
constexpr TimingRow TimingRows[] = {
#define WAVEFOLD_TIMING(Class, Runs, ...) {Unit::Runs, {__VA_ARGS__}},
#include "isa/Timings.def"
};

TimingClass classOfVector(const Statement &I) {
  using C = TimingClass;
  StringRef Name = I.Name;
  if (startsWithAny(Name, {"v_mfma", "v_smfmac", "v_wmma", "v_swmmac"}))
    return C::Matrix;
  if (namesTranscendental(Name))
    return C::Transcendental;
  if (Name.contains("_f64"))
    return C::Double;
  if (startsWithAny(Name, {"v_mul_lo_u32", "v_mad_u64", "v_mad_i64", "v_mad_co_"}) ||
      isAmong(Name, "v_mul_hi_u32 v_mul_hi_i32"))
    return C::Multiply;
  if (Name.ends_with("64") && !Name.starts_with("v_permlane"))
    return C::WideShift;
  return Name.starts_with("v_permlane") || I.has("row_mask") || I.has("dpp8") ? C::LaneMove
                                                                              : C::Vector;
}

TimingClass classOf(const Statement &I) {
  using C = TimingClass;
  switch (I.Kind) {
  case InstructionKind::Vector:
    return classOfVector(I);
  case InstructionKind::Scalar:
    return isBarrier(I.Name)                     ? C::Branch
           : StringRef(I.Name).contains("_load") ? C::ScalarLoad
                                                 : C::Scalar;
  case InstructionKind::Lds:
    return loadsResult(I) && !StringRef(I.Name).contains("_rtn") ? C::LdsRead : C::LdsWrite;
  case InstructionKind::Memory:
    return C::Memory;
  case InstructionKind::Branch:
    return C::Branch;
  case InstructionKind::Other:
    return startsWithAny(I.Name, {"s_wait", "s_nop"}) ? C::Wait : C::Hint;
  }
  llvm_unreachable("every kind is handled");
}

/// The words that each lane loads or stores. An address comes before the data that is stored.
unsigned wordsMovedBy(const Statement &I) {
  if (I.Operands.empty())
    return 1;
  if (loadsResult(I) || StringRef(I.Name).starts_with("buffer_") || I.Operands.size() == 1)
    return I.Operands[0].Words;
  return I.Operands[1].Words * (I.Kind == InstructionKind::Lds && I.Operands.size() == 3 ? 2 : 1);
}

void listRegisters(const Statement &I, Timing &Into) {
  StringRef Name = I.Name;
  bool IsVector = I.Kind == InstructionKind::Vector, IsScalar = Into.Class == TimingClass::Scalar;
  bool IsLoad = !IsVector && Into.Queues.Joins && loadsResult(I);
  bool WritesCarry = IsVector && (Name.contains("_co_") || Name.ends_with("64_u32") ||
                                  Name.ends_with("64_i32") || Name.starts_with("v_div_scale"));
  bool OnlyCompares = startsWithAny(Name, {"s_cmp", "s_bitcmp"}) ||
                      (Name.starts_with("v_cmpx") && I.Operands.size() == 2);
  unsigned Results = (IsVector || IsScalar || IsLoad) && !OnlyCompares ? 1 + WritesCarry : 0;
  bool Accumulates = Name.contains("mac_") || Name.contains("c_i32_i") || Name.contains("dot2c");
  for (auto [Index, Each] : enumerate(I.Operands)) {
    if (Index < Results && !IsLoad)
      append_range(Into.Writes, Each.registers());
    if (Index >= Results || Accumulates)
      append_range(Into.Reads, Each.registers());
  }

  if (startsWithAny(Name, {"s_cbranch_scc", "s_cselect", "s_addc", "s_subb", "s_add_co_ci"}))
    Into.Reads.push_back(Scc);
  else if (IsScalar && !Name.starts_with("s_mov"))
    Into.Writes.push_back(Scc);
  if (Name.starts_with("s_cbranch_vcc"))
    Into.Reads.push_back(Vcc);
  if (Name.starts_with("v_cmpx") || Name.contains("_saveexec"))
    Into.Writes.push_back(Exec);
  if (Name.starts_with("s_cbranch_exec") || IsVector || I.Kind == InstructionKind::Lds ||
      I.Kind == InstructionKind::Memory)
    Into.Reads.push_back(Exec);
}

} // namespace

TimingModel::TimingModel(StringRef Processor, unsigned WaveSize) {
  if (!Processor.starts_with("gfx9")) {
    Processor.substr(strlen("gfx"), 2).getAsInteger(10, Generation);
    Column = 2;
    Passes = WaveSize / 32;
  } else if (startsWithAny(Processor, {"gfx90a", "gfx94", "gfx95", "gfx9-4"})) {
    Column = 1;
    LdsBanks = Processor.starts_with("gfx95") ? 64 : 32;
  }
}

Unit TimingModel::unitOf(TimingClass Class) const {
  Unit Listed = TimingRows[unsigned(Class)].Runs;
  return Listed == Unit::Transcendental && Generation == 9 ? Unit::Vector : Listed;
}

Duration TimingModel::of(TimingClass Class) const {
  Duration Takes = TimingRows[unsigned(Class)].Columns[Column];
  if (is_contained({Unit::Scalar, Unit::Branch, Unit::None}, unitOf(Class)))
    return Takes;
  return {Takes.Hold * Passes, Takes.Latency + Takes.Hold * (Passes - 1)};
}

Timing::Timing(const Statement &I, const Statement *Partner, const TimingModel &Gpu)
    : Class(classOf(I)), Runs(Gpu.unitOf(Class)), Takes(Gpu.of(Class)), Queues(I, Gpu.Generation) {
  if (I.Name == "s_nop" && !I.Operands.empty())
    Takes.Hold *= I.Operands[0].Value % (Gpu.Generation >= 12 ? 128 : 16) + 1;
  bool IsShared = Runs == Unit::Lds || Runs == Unit::Memory;
  if (IsShared)
    Takes.Hold *= wordsMovedBy(I);
  Share = Takes.Hold * (IsShared ? Gpu.sharers() : 1);
  Turn = IsShared || Runs == Unit::Transcendental ? Gpu.of(TimingClass::Wait).Hold : Takes.Hold;
  listRegisters(I, *this);
  if (Partner)
    listRegisters(*Partner, *this);
  // A user's own assembly may name any register.
  for (auto *List : {&Reads, &Writes})
    erase_if(*List, [](RegisterId Register) { return Register >= RegisterIdCount; });
}

} // namespace wavefold::assembly

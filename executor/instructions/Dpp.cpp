#include "executor/instructions/Dpp.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

constexpr int NoLane = Dpp::NoLane;

/// The lane at Position of Lane's row of 16.
int inRow(int Lane, int Position) {
  return Position < 0 || Position > 15 ? NoLane : (Lane & ~15) + Position;
}

const struct {
  const char *Name;
  int (*Source)(int Lane, int N);
} Controls[] = {
    {"row_shl", [](int Lane, int N) { return inRow(Lane, Lane % 16 + N); }},
    {"row_shr", [](int Lane, int N) { return inRow(Lane, Lane % 16 - N); }},
    {"row_ror", [](int Lane, int N) { return inRow(Lane, (Lane - N) & 15); }},
    {"row_mirror", [](int Lane, int) { return Lane ^ 15; }},
    {"row_half_mirror", [](int Lane, int) { return Lane ^ 7; }},
    {"row_share", inRow},
    {"row_newbcast", inRow},
    {"row_xmask", [](int Lane, int N) { return Lane ^ N; }},
    {"row_bcast", [](int Lane, int N) { return Lane <= N ? NoLane : (Lane & ~N) - 1; }},
    {"wave_shl", [](int Lane, int) { return Lane == 63 ? NoLane : Lane + 1; }},
    {"wave_shr", [](int Lane, int) { return Lane == 0 ? NoLane : Lane - 1; }},
    {"wave_rol", [](int Lane, int) { return (Lane + 1) & 63; }},
    {"wave_ror", [](int Lane, int) { return (Lane - 1) & 63; }},
};

std::optional<int> sourceLane(const Instruction &I, unsigned Lane) {
  for (const char *Name : {"quad_perm", "dpp8"})
    if (SmallVector<unsigned, 8> Group = I.list(Name); !Group.empty())
      return Lane - Lane % Group.size() + Group[Lane % Group.size()];
  for (const auto &Control : Controls)
    if (I.has(Control.Name))
      return Control.Source(Lane, I.number(Control.Name));
  return std::nullopt;
}

} // namespace

std::optional<Dpp> Dpp::of(const Instruction &I) {
  if (!sourceLane(I, 0))
    return std::nullopt;
  Dpp Result;
  Result.ReadsZero = I.has("bound_ctrl") || I.has("dpp8");
  Result.FetchInactive = I.number("fi");
  unsigned Rows = I.number("row_mask", 15), Banks = I.number("bank_mask", 15);
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane) {
    Result.Sources[Lane] = *sourceLane(I, Lane);
    Result.Enabled |= uint64_t(Rows >> Lane / 16 & Banks >> Lane / 4 % 4 & 1) << Lane;
  }
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Result.HaveSource |= uint64_t(Result.Sources[Lane] != NoLane) << Lane;
  return Result;
}

// The guides say that it is always the first. On hardware, reversed integer subtractions, and
// reversed shifts before GFX11, move the second: https://github.com/llvm/llvm-project/pull/216835
unsigned Dpp::movedSource(StringRef Name, const Processor &Gpu) {
  if (Name.starts_with("v_subrev") || Name.starts_with("v_subbrev"))
    return !Name.contains("_f");
  return Gpu.Generation < 11 && isAmong(Name.rsplit('_').first, "v_lshlrev v_lshrrev v_ashrrev");
}

uint64_t Dpp::writers(uint64_t Exec) const {
  if (ReadsZero)
    return Exec & Enabled;
  if (Exec == ~0ull)
    return Enabled & HaveSource;
  uint64_t Result = 0;
  for (unsigned Lane : lanes(Exec & Enabled))
    Result |= uint64_t(source(Lane, Exec) != NoLane) << Lane;
  return Result;
}

} // namespace wavefold::executor

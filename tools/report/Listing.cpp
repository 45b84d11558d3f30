#include "tools/report/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::report {

static void countInstruction(StringRef Text, FunctionCode &Code) {
  auto StartsWithAny = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Prefixes, [&](StringRef Prefix) { return Text.starts_with(Prefix); });
  };
  if (StartsWithAny({"s_wait", "s_nop", "s_delay", "s_clause", "s_endpgm", "s_setpc", "s_sendmsg"}))
    return;
  if (Text.starts_with("s_"))
    ++*Code.Figures[Scalar];
  else if (Text.starts_with("v_"))
    *Code.Figures[Vector] += Text.starts_with("v_dual_") ? 2 : 1;
  else if (Text.starts_with("ds_"))
    ++*Code.Figures[Lds];
  else if (StartsWithAny({"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"}))
    ++*Code.Figures[Memory];
}

/// Reads a line such as "NumVgprs: 12" or "codeLenInByte = 124".
static void readResource(StringRef Comment, FunctionCode &Code) {
  Code.IsKernel |= Comment == "Kernel info:";
  StringRef Key = Comment.take_while(isAlpha);
  auto Figure = StringSwitch<std::optional<Metric>>(Key)
                    .Case("NumVgprs", Vgprs)
                    .Case("TotalNumVgprs", Vgprs)
                    .Case("NumSgprs", Sgprs)
                    .Case("TotalNumSgprs", Sgprs)
                    .Case("ScratchSize", Scratch)
                    .Case("Occupancy", Occupancy)
                    .Case("codeLenInByte", CodeBytes)
                    .Default(std::nullopt);
  if (uint64_t Number; Figure && to_integer(Comment.drop_front(Key.size()).trim(" :="), Number, 10))
    Code.Figures[*Figure] = Number;
}

Listing parseListing(StringRef Assembly) {
  Listing Functions;
  FunctionCode *Current = nullptr;
  bool InBody = false;
  for (StringRef Line : split(Assembly, '\n')) {
    auto [Text, Comment] = Line.split(';');
    Text = Text.trim();
    Comment = Comment.trim();
    if (Comment.consume_front("-- Begin function ")) {
      Current = &Functions[Comment.str()];
      InBody = true;
    } else if (Comment == "-- End function") {
      InBody = false;
    } else if (Current && !InBody) {
      readResource(Comment, *Current);
    } else if (Current && Text.starts_with(".LBB")) {
      Current->Lines.push_back(Text.str());
    } else if (Current && !Text.empty() && !Text.starts_with(".") && !Text.ends_with(":")) {
      countInstruction(Text, *Current);
      Current->Lines.push_back(("  " + Text).str());
    }
  }
  return Functions;
}

} // namespace wavefold::report

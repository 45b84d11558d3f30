#include "tools/report/Listing.h"

#include "executor/InstructionKind.h"
#include "lowering/AssemblyTags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::report {

namespace {

/// A block's instructions are counted at its end, as the tag of a fallback may stand anywhere in it.
struct Block {
  SmallVector<StringRef> Mnemonics;
  bool IsFallback = false;
};

} // namespace

static std::optional<Metric> metricOf(StringRef Mnemonic) {
  switch (executor::kindOf(Mnemonic)) {
  case executor::InstructionKind::Vector:
    return Vector;
  case executor::InstructionKind::Lds:
    return Lds;
  case executor::InstructionKind::Memory:
    // The user's assembly may hold any word.
    return executor::startsWithAny(
               Mnemonic, {"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"})
               ? std::optional(Memory)
               : std::nullopt;
  case executor::InstructionKind::Other:
    return std::nullopt;
  default:
    return Mnemonic.starts_with("s_setpc") ? std::nullopt : std::optional(Scalar);
  }
}

static void count(const Block &Ended, FunctionCode &Code) {
  auto &Figures = Code.Figures;
  Figures[Fallback] = Figures[Fallback].value_or(0);
  for (StringRef Mnemonic : Ended.Mnemonics)
    if (std::optional<Metric> Kind = metricOf(Mnemonic))
      *Figures[Ended.IsFallback ? Fallback : *Kind] += Mnemonic.starts_with("v_dual_") ? 2 : 1;
  Figures[Cost] = executor::cost(*Figures[Vector], *Figures[Lds], *Figures[Memory]);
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
  Block Open;
  for (StringRef Line : split(Assembly, '\n')) {
    auto [Text, Comment] = Line.split(';');
    Text = Text.trim();
    Comment = Comment.trim();
    if (InBody &&
        (Text.starts_with(".LBB") || Comment.starts_with("%bb.") || Comment == "-- End function"))
      count(std::exchange(Open, {}), *Current);
    Open.IsFallback |= InBody && Line.trim() == FallbackTag;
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
      Open.Mnemonics.push_back(Text.take_until(isSpace));
      Current->Lines.push_back(("  " + Text).str());
    }
  }
  return Functions;
}

} // namespace wavefold::report

#include "tools/report/Listing.h"

#include "executor/InstructionKind.h"
#include "lowering/AssemblyTags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using wavefold::executor::InstructionKind;

namespace wavefold::report {
namespace {

std::optional<Metric> metricOf(StringRef Mnemonic) {
  switch (executor::kindOf(Mnemonic)) {
  case InstructionKind::Vector:
    return Vector;
  case InstructionKind::Scalar:
    return Scalar;
  case InstructionKind::Branch:
    // That is a function's return, which a kernel does not count either.
    return Mnemonic.starts_with("s_setpc") ? std::nullopt : std::optional(Scalar);
  case InstructionKind::Lds:
    return Lds;
  case InstructionKind::Memory:
    return Memory;
  case InstructionKind::Other:
    break;
  }
  return std::nullopt;
}

/// Splits at the first semicolon that is not part of a quoted symbol.
std::pair<StringRef, StringRef> splitOffComment(StringRef Line) {
  bool InQuotes = false;
  size_t At = 0;
  for (; At < Line.size() && (InQuotes || Line[At] != ';'); ++At)
    if (Line[At] == '"')
      InQuotes = !InQuotes;
    else if (InQuotes && Line[At] == '\\')
      ++At;
  return {Line.substr(0, At).trim(), Line.substr(At + 1).trim()};
}

/// Counts a function's instructions at its end. The tag of a fallback may stand anywhere in its
/// block, and a block may come before the header of its loop.
class Body {
public:
  void read(StringRef Text, StringRef Comment, FunctionCode &Code) {
    if (Text.starts_with(".LBB")) {
      Code.Lines.push_back(Text.str());
      Blocks.emplace_back().Name = Text.drop_front(strlen(".L")).drop_back();
    } else if (Comment.starts_with("%bb.")) {
      Blocks.emplace_back();
    } else if (!Text.empty() && !Text.starts_with(".") && !Text.ends_with(":")) {
      Code.Lines.push_back(("  " + Text).str());
      Blocks.back().Mnemonics.push_back(Text.take_until(isSpace));
    }

    Block &Current = Blocks.back();
    Current.IsFallback |= Text.empty() && Comment == FallbackTag.drop_front(strlen("; "));
    if (Comment.contains("This Inner Loop Header"))
      InnerHeaders.insert(Current.LoopHeader = Current.Name);
    else if (StringRef Header = Comment.split("in Loop: Header=").second; !Header.empty())
      Current.LoopHeader = Header.take_until(isSpace);
  }

  void count(FunctionCode &Code) const {
    Code.Whole[Fallback] = 0;
    for (const Block &Each : Blocks) {
      bool InInnerLoop =
          !Each.IsFallback && !Each.LoopHeader.empty() && InnerHeaders.contains(Each.LoopHeader);
      for (StringRef Mnemonic : Each.Mnemonics)
        if (std::optional<Metric> Kind = metricOf(Mnemonic)) {
          unsigned Issued = Mnemonic.starts_with("v_dual_") ? 2 : 1;
          *Code.Whole[Each.IsFallback ? Fallback : *Kind] += Issued;
          *Code.InnerLoops[*Kind] += InInnerLoop ? Issued : 0;
        }
    }
    for (Figures *Counts : {&Code.Whole, &Code.InnerLoops})
      (*Counts)[Cost] = executor::cost(*(*Counts)[Vector], *(*Counts)[Lds], *(*Counts)[Memory]);
  }

private:
  struct Block {
    StringRef Name, LoopHeader;
    SmallVector<StringRef, 0> Mnemonics;
    bool IsFallback = false;
  };
  std::vector<Block> Blocks = {Block()};
  StringSet<> InnerHeaders;
};

/// Reads a line such as "NumVgprs: 12" or "codeLenInByte = 124".
void readResource(StringRef Comment, FunctionCode &Code) {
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
    Code.Whole[*Figure] = Number;
}

} // namespace

Listing parseListing(StringRef Assembly) {
  Listing Functions;
  FunctionCode *Current = nullptr;
  std::optional<Body> Open;
  for (StringRef Line : split(Assembly, '\n')) {
    auto [Text, Comment] = splitOffComment(Line);
    if (Comment.consume_front("-- Begin function ")) {
      Current = &Functions[Comment.str()];
      Open.emplace();
    } else if (Open && Comment == "-- End function") {
      Open->count(*Current);
      Open.reset();
    } else if (Open) {
      Open->read(Text, Comment, *Current);
    } else if (Current) {
      readResource(Comment, *Current);
    }
  }
  return Functions;
}

} // namespace wavefold::report

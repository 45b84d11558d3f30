#include "isa/Listing.h"

#include "isa/AssemblyTags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::assembly {
namespace {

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

/// The tag of a fallback may stand anywhere in its first block, and a block may come before the header of
/// its loop.
class Body {
public:
  void read(StringRef Text, StringRef Comment, ListedFunction &Code) {
    if (Text.starts_with(".LBB") || Comment.starts_with("%bb.")) {
      if (!Text.empty())
        Code.Lines.push_back(Text.str());
      Code.Blocks.emplace_back().FirstLine = Code.Lines.size();
      LoopHeaders.emplace_back();
      Label = Text.substr(strlen(".L")).rtrim(':');
      Numbers[Text.rtrim(':')] = Exits.size();
      Exits.emplace_back();
    } else if (!Text.empty() && !Text.starts_with(".") && !Text.ends_with(":")) {
      Code.Lines.push_back(("  " + Text).str());
      ++Code.Blocks.back().LineCount;
      if (startsWithAny(Text, {"s_branch", "s_cbranch"}))
        Exits.back().Targets.push_back(Text.rsplit(' ').second);
      Exits.back().GoesOn = !startsWithAny(Text, {"s_branch", "s_endpgm", "s_setpc", "s_set_pc"});
      if (!startsWithAny(Text, {"s_setpc", "s_set_pc"}))
        Code.Blocks.back().Instructions.add(kindOf(Text), Text.starts_with("v_dual_"),
                                            isBarrier(Text));
    }

    ListedBlock &Block = Code.Blocks.back();
    Block.IsFallback |= Text.empty() && Comment == FallbackTag.drop_front(strlen("; "));
    // The comments on a loop's header also list the loops around it and in it.
    if (Comment.contains("Header"))
      to_integer(Comment.split("Depth=").second, Block.LoopDepth);
    if (Comment.contains("This Inner Loop Header"))
      InnerHeaders.insert(LoopHeaders.back() = Label);
    else if (StringRef Header = Comment.split("in Loop: Header=").second; !Header.empty())
      LoopHeaders.back() = Header.take_until(isSpace);
  }

  void finish(ListedFunction &Code) const {
    for (auto [Block, Header] : zip(Code.Blocks, LoopHeaders))
      if (InnerHeaders.contains(Header))
        Block.InnerLoop = Header;
    if (none_of(Code.Blocks, std::mem_fn(&ListedBlock::IsFallback)))
      return;
    for (auto [Block, ByAny, ByFast] :
         zip(Code.Blocks, reached(Code, /*ThroughFallbacks=*/true), reached(Code, false)))
      Block.IsFallback |= ByAny && !ByFast;
  }

private:
  SmallVector<bool> reached(const ListedFunction &Code, bool ThroughFallbacks) const {
    SmallVector<bool> Reached(Exits.size());
    for (SmallVector<size_t> Pending = {0}; !Pending.empty();) {
      size_t Next = Pending.pop_back_val();
      if (Next == Exits.size() || (!ThroughFallbacks && Code.Blocks[Next].IsFallback) ||
          std::exchange(Reached[Next], true))
        continue;
      for (StringRef Target : Exits[Next].Targets)
        Pending.push_back(Numbers.lookup(Target));
      if (Exits[Next].GoesOn)
        Pending.push_back(Next + 1);
    }
    return Reached;
  }

  struct BlockExits {
    SmallVector<StringRef, 2> Targets;
    bool GoesOn = true;
  };
  std::vector<BlockExits> Exits = {{}};
  StringMap<size_t> Numbers;
  StringRef Label;
  /// For each block.
  std::vector<StringRef> LoopHeaders = {""};
  StringSet<> InnerHeaders;
};

/// Reads a line such as "NumVgprs: 12" or "codeLenInByte = 124".
void readResource(StringRef Comment, ListedFunction &Code) {
  Code.IsKernel |= Comment == "Kernel info:";
  StringRef Key = Comment.take_while(isAlpha), Name = Key;
  Name.consume_front("Total");
  auto *Figure = StringSwitch<std::optional<uint64_t> *>(Name)
                     .Case("NumVgprs", &Code.Vgprs)
                     .Case("NumSgprs", &Code.Sgprs)
                     .Case("ScratchSize", &Code.ScratchBytes)
                     .Case("LDSByteSize", &Code.LdsBytes)
                     .Case("Occupancy", &Code.Occupancy)
                     .Case("codeLenInByte", &Code.CodeBytes)
                     .Default(nullptr);
  if (uint64_t Number;
      Figure &&
      to_integer(Comment.drop_front(Key.size()).ltrim(" :=").split(' ').first, Number, 10))
    *Figure = Number;
}

} // namespace

Listing parseListing(StringRef Assembly) {
  Listing Functions;
  ListedFunction *Current = nullptr;
  std::optional<Body> Open;
  for (StringRef Line : split(Assembly, '\n')) {
    auto [Text, Comment] = splitOffComment(Line);
    if (Comment.consume_front("-- Begin function ")) {
      Current = &Functions[Comment.str()];
      Open.emplace();
    } else if (Open && Comment == "-- End function") {
      Open->finish(*Current);
      Open.reset();
    } else if (Open) {
      Open->read(Text, Comment, *Current);
    } else if (Current) {
      readResource(Comment, *Current);
    }
  }
  return Functions;
}

} // namespace wavefold::assembly

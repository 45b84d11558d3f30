#include "executor/runtime/Hostcalls.h"

#include "executor/runtime/Device.h"
#include "executor/state/Lanes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::runtime {
namespace {

constexpr unsigned PrintService = 2;

template <class T> std::string formatted(const std::string &Conversion, T Value) {
  std::string Text(std::max(0, snprintf(nullptr, 0, Conversion.c_str(), Value)), ' ');
  snprintf(Text.data(), Text.size() + 1, Conversion.c_str(), Value);
  return Text;
}

} // namespace

std::string formatMessage(ArrayRef<uint64_t> Words) {
  auto TakeWord = [&] {
    uint64_t Word = Words.empty() ? 0 : Words.front();
    Words = Words.drop_front(!Words.empty());
    return Word;
  };
  auto TakeString = [&] {
    StringRef Bytes(reinterpret_cast<const char *>(Words.data()), 8 * Words.size());
    StringRef Text = Bytes.split('\0').first;
    Words = Words.drop_front(std::min(Words.size(), Text.size() / 8 + 1));
    return Text;
  };

  std::string Result;
  for (StringRef Format = TakeString(); !Format.empty();) {
    size_t Start = Format.find('%'),
           End = Format.find_first_not_of("-+ #0123456789.*hljzt", Start + 1);
    Result += Format.take_front(Start);
    if (Start == StringRef::npos || End == StringRef::npos)
      break;
    std::string Conversion;
    for (char C : Format.slice(Start, End + 1))
      Conversion += C == '*' ? itostr(int(TakeWord())) : std::string(1, C);
    char Letter = Format[End];
    Format = Format.drop_front(End + 1);
    if (Letter == 's')
      Result += formatted(StringRef(Conversion).drop_back().rtrim("hljzt").str() + "s",
                          TakeString().str().c_str());
    else if (StringRef("fFeEgGaA").contains(Letter))
      Result += formatted(Conversion, bit_cast<double>(TakeWord()));
    else if (StringRef("diouxXcp").contains(Letter))
      Result += formatted(Conversion, TakeWord());
    else if (Letter == 'n')
      TakeWord();
    else
      Result += Letter == '%' ? "%" : Conversion;
  }
  return Result;
}

Hostcalls::Hostcalls(executor::GlobalMemory &Memory) {
  Memory.map({address(), sizeof(Layout), reinterpret_cast<uint8_t *>(Buffer.get()),
              executor::Region::Internal, "the buffer for printf"});
  Memory.ServeRequests = [this] { serve(); };
}

void Hostcalls::reset() {
  Buffer->FirstHeader = Buffer->Headers.data();
  Buffer->FirstPayload = Buffer->Payloads.data();
  Buffer->Doorbell = &Buffer->Signal;
  Buffer->FreeStack = Buffer->IndexMask = PacketCount - 1;
  Buffer->ReadyStack = 0;
  for (unsigned Index = 1; Index < PacketCount; ++Index)
    Buffer->Headers[Index] = {Index - 1, 0, 0, 0};
  Messages.clear();
  Output = {};
}

void Hostcalls::serve() {
  for (uint64_t Next = std::exchange(Buffer->ReadyStack, 0); Next != 0;) {
    Header &Request = Buffer->Headers[Next % PacketCount];
    if (Request.Service != PrintService)
      Device::get()->stop(CannotRun, "a kernel asks the host for service " +
                                         Twine(Request.Service) + ", and only printf is supported");
    for (unsigned Lane : executor::lanes(Request.ActiveLanes))
      receive(Buffer->Payloads[Next % PacketCount][Lane]);
    Request.AwaitsAnswer = 0;
    Next = Request.Next;
  }
}

/// The first word has flags for the first and last piece, the count of words, and the message's
/// number. The answer replaces it.
void Hostcalls::receive(Slot &Piece) {
  bool IsFirst = Piece[0] & 1, IsLast = Piece[0] & 2;
  if (IsFirst)
    Piece[0] = ++MessageCount << 8 | (Piece[0] & 0xfe);
  uint64_t Number = Piece[0] >> 8;
  std::vector<uint64_t> &Words = Messages[Number];
  append_range(Words, ArrayRef(Piece).slice(1, Piece[0] >> 5 & 7));
  if (!IsLast || Words.empty())
    return;
  std::string Text = formatMessage(ArrayRef(Words).drop_front());
  Output[Words[0] & 1] += Text;
  Piece[0] = Text.size();
  Messages.erase(Number);
}

} // namespace wavefold::runtime

// Loads and stores. A mnemonic is read as SPACE_ACTION_WIDTH in either generation's
// spelling: global_load_dwordx2 and global_load_b64, ds_write_b8 and ds_store_b8.
#include "executor/instructions/Atomics.h"
#include "executor/instructions/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cstring>

using namespace llvm;

namespace wavefold::executor {
namespace {

/// How many bytes move, and to or from which part of a register.
struct Width {
  unsigned Bytes = 0;
  bool Signed = false, Half = false, High = false;

  /// What a register that held Old holds after a load of one or two bytes.
  uint32_t widen(const uint8_t *From, uint32_t Old) const {
    uint32_t Value = Bytes == 1 ? From[0] : From[0] | From[1] << 8;
    if (Signed)
      Value = SignExtend32(Value, Bytes * 8);
    if (!Half)
      return Value;
    return High ? Value << 16 | (Old & 0xffff) : (Old & 0xffff0000) | (Value & 0xffff);
  }

  static Width parse(StringRef Suffix) {
    Width Result;
    for (StringRef Word : split(Suffix, '_')) {
      unsigned Count = 0;
      if (Word == "d16") {
        Result.Half = true;
      } else if (Word == "hi") {
        Result.High = true;
      } else if (Word.consume_front("dword")) {
        Result.Bytes = 4 * (Word.ltrim('x').getAsInteger(10, Count) ? 1 : Count);
      } else if (Word.ends_with("byte") || Word.ends_with("short")) {
        Result.Bytes = Word.ends_with("byte") ? 1 : 2;
        Result.Signed = Word == "sbyte" || Word == "sshort";
      } else if (!Word.substr(1).getAsInteger(10, Count)) {
        Result.Bytes = Count / 8;
        Result.Signed = Word[0] == 'i';
      } else {
        return {};
      }
    }
    return Result;
  }
};

/// The extra offset of each element. Only LDS instructions have more than one.
using Offsets = SmallVector<unsigned, 2>;

Behaviour scalarLoad(const Addressing &From, Width Size) {
  return [=](Wave &W, const Instruction &I) {
    Access(W, I, From, Size.Bytes, true, false).loadScalars(I.Operands[0]);
    if (uint32_t &Word = W.Scalars[I.Operands[0].Register]; Size.Signed)
      Word = SignExtend32(Word, Size.Bytes * 8);
  };
}

/// The registers of an operand of up to four words.
std::array<uint32_t *, 4> wordsOf(Wave &W, const Operand &Data) {
  std::array<uint32_t *, 4> Words{};
  for (unsigned Index = 0; Index < Data.Words; ++Index)
    Words[Index] = W.vector(Data.Register + Index).data();
  return Words;
}

Behaviour load(const Addressing &From, Width Size, const Offsets &Elements) {
  return [=](Wave &W, const Instruction &I) {
    Access Reading(W, I, From, Size.Bytes, true, false, Elements);
    std::array<uint32_t *, 4> Result = wordsOf(W, I.Operands[0]);
    unsigned ElementWords = divideCeil(Size.Bytes, 4);
    for (unsigned Lane : W.activeLanes())
      for (unsigned Element = 0; Element < Elements.size(); ++Element) {
        const uint8_t *Bytes = Reading.find(Lane, Elements[Element]);
        if (!Bytes)
          return;
        if (Size.Bytes < 4)
          Result[0][Lane] = Size.widen(Bytes, Result[0][Lane]);
        else
          for (unsigned Word = 0; Word < ElementWords; ++Word)
            std::memcpy(&Result[Element * ElementWords + Word][Lane], Bytes + 4 * Word, 4);
      }
    Reading.noteResult(I.Operands[0]);
  };
}

Behaviour store(const Addressing &To, Width Size, const Offsets &Elements,
                const SmallVector<Operand, 2> &Data) {
  return [=](Wave &W, const Instruction &I) {
    Access Writing(W, I, To, Size.Bytes, false, true, Elements);
    for (auto [Value, Extra] : zip_equal(Data, Elements)) {
      std::array<uint32_t *, 4> Words = wordsOf(W, Value);
      for (unsigned Lane : W.activeLanes()) {
        uint8_t *Bytes = Writing.find(Lane, Extra);
        if (!Bytes)
          return;
        for (unsigned Word = 0; Word < Value.Words; ++Word) {
          uint32_t Bits = Words[Word][Lane] >> (Size.High ? 16 : 0);
          copyBytes(Bytes + 4 * Word, &Bits, std::min(Size.Bytes, 4u));
        }
      }
    }
  };
}

} // namespace

Behaviour bindMemory(Instruction &I) {
  auto [Prefix, Name] = StringRef(I.Name).split('_');
  std::optional<Space> Kind = StringSwitch<std::optional<Space>>(Prefix)
                                  .Case("s", Space::Scalar)
                                  .Case("global", Space::Global)
                                  .Case("flat", Space::Flat)
                                  .Case("scratch", Space::Scratch)
                                  .Case("buffer", Space::Buffer)
                                  .Case("ds", Space::Lds)
                                  .Default(std::nullopt);
  auto [Action, Suffix] = Name.split('_');
  bool Loads = Action.starts_with("load") || Action.starts_with("read");
  bool Stores = isAmong(Action, "store write write2 write2st64");
  bool Atomic = Action == "atomic" || (Kind == Space::Lds && !Loads && !Stores);
  if (!Kind || !(Loads || Stores || Atomic) || (Kind == Space::Scalar && !Loads) ||
      !I.hasOnly(
          "offset offset0 offset1 offen glc slc dlc scc sc0 sc1 nt nv th scope scale_offset"))
    return {};

  // Operands come as [result,] address, [data...,] [base...], but a buffer's data is first.
  SmallVector<Operand, 3> Terms(I.Operands.begin(), I.Operands.end());
  auto Take = [&](unsigned Index) {
    Operand Taken = Terms[Index];
    Terms.erase(Terms.begin() + Index);
    return Taken;
  };
  bool Returns = Loads || (Atomic && (Name.contains("_rtn") || I.has("glc") || I.has("sc0") ||
                                      StringRef(I.Text).contains("_RETURN")));
  I.Results = Returns;
  Operand Result = Returns ? Take(0) : Operand();
  SmallVector<Operand, 2> Data;
  if (!Loads && Kind == Space::Buffer)
    Data.push_back(Take(0));
  else
    while (!Loads && Terms.size() > 1 && (Data.empty() || Kind == Space::Lds))
      Data.push_back(Take(1));
  Addressing Place = {*Kind, Terms, I.number("offset"), I.has("scale_offset")};
  if (Atomic)
    return bindAtomic(Kind == Space::Lds ? Name : Suffix, Place, Result, Data);

  bool Strided = Name.contains("st64") || Suffix.contains("stride64");
  bool Paired = Suffix.consume_front("2addr_") || Action.contains('2');
  Suffix.consume_front("stride64_");
  Width Size = Width::parse(Suffix);
  if (Size.Bytes == 0)
    return {};
  if (Kind == Space::Scalar)
    return scalarLoad(Place, Size);
  Offsets Elements = {0};
  if (unsigned Step = Size.Bytes * (Strided ? 64 : 1); Paired)
    Elements = {unsigned(I.number("offset0")) * Step, unsigned(I.number("offset1")) * Step};
  return Loads ? load(Place, Size, Elements) : store(Place, Size, Elements, Data);
}

} // namespace wavefold::executor

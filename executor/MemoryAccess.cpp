// Loads, stores and atomics. A mnemonic is read as SPACE_ACTION_WIDTH in either generation's
// spelling: global_load_dwordx2 and global_load_b64, ds_write_b8 and ds_store_b8.
#include "executor/Operations.h"
#include "executor/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>
#include <cstring>

using namespace llvm;

namespace wavefold::executor {
namespace {

enum class Space { Scalar, Global, Flat, Scratch, Buffer, Lds };

/// Where an instruction's lanes access memory.
struct Addressing {
  Space Kind;
  /// The operands that are summed into the address.
  SmallVector<Operand, 3> Terms;
  int64_t Offset;
  /// Whether a read is of a kind by which waves can signal to each other.
  bool MaySynchronise;

  uint64_t address(Wave &W, unsigned Lane) const {
    uint64_t Sum = Offset;
    if (Kind == Space::Buffer) {
      // The lanes' scratch is interleaved, so the scalar offset counts a whole wave's bytes.
      if (W.read(Terms[1]) != ScratchDescriptor)
        W.fail("a buffer access to something other than scratch");
      return uint32_t(Sum + W.read(Terms[0], Lane) + W.read(Terms[2]) / W.size());
    }
    for (const Operand &Term : Terms)
      Sum += W.read(Term, Lane);
    return Kind == Space::Lds || Kind == Space::Scratch ? uint32_t(Sum) : Sum;
  }

  /// Fails the wave and returns null if the access is out of bounds.
  uint8_t *find(Wave &W, unsigned Lane, unsigned Size, bool Write, unsigned Extra = 0) const {
    uint64_t Address = address(W, Lane) + Extra;
    uint64_t Aperture = Kind == Space::Flat ? Address >> 32 << 32 : 0;
    if (Kind == Space::Scalar)
      Address &= -uint64_t(std::min(Size, 4u));
    uint8_t *Found = nullptr;
    const char *Name = "global";
    if (Kind == Space::Lds || Aperture == GlobalMemory::SharedAperture) {
      Found = W.Lds.find(uint32_t(Address), Size);
      Name = "LDS";
      W.Answering |= 1 << LdsQueue;
    } else if (Kind == Space::Scratch || Kind == Space::Buffer ||
               Aperture == GlobalMemory::PrivateAperture) {
      Found = W.Scratch[Lane].find(uint32_t(Address), Size);
      Name = "scratch";
      W.Answering |= 1 << VectorQueue;
    } else {
      Found = W.Global.find(Address, Size, Write);
      W.Answering |= 1 << VectorQueue;
      if (Found && Write)
        W.Global.Writes.write(W.Index, Address, Size);
    }
    if (!Found)
      W.fail("lane " + Twine(Lane) + (Write ? " writes " : " reads ") + Twine(Size) +
             " bytes out of bounds, at " + Name + " address 0x" + utohexstr(Address, true));
    return Found;
  }

  void startRead(Wave &W) const {
    if (Kind == Space::Flat)
      W.Answering = 0;
    if (MaySynchronise && W.exec()) {
      W.Global.Writes.mayHaveReadFlag(W.Index);
      W.noteRead(address(W, *W.activeLanes().begin()));
    }
  }
};

/// How many bytes move, and to or from which part of a register.
struct Width {
  unsigned Bytes = 0;
  bool Signed = false, Half = false, High = false;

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

uint32_t &word(Wave &W, const Operand &Data, unsigned Index, unsigned Lane) {
  return Data.Kind == Operand::Scalar ? W.Scalars[Data.Register + Index]
                                      : W.vector(Data.Register + Index)[Lane];
}

/// The extra offset of each element. Only LDS instructions have more than one.
using Offsets = SmallVector<unsigned, 2>;

void markStaleWords(Wave &W, const Operand &Result, uint64_t Address, Width Size) {
  Address &= -uint64_t(std::min(Size.Bytes, 4u));
  for (unsigned Index = 0; Index < Result.Words; ++Index, Address += 4) {
    unsigned Bytes = W.Global.Writes.writtenBefore(W.Index, Address & -4) >> Address % 4;
    uint32_t Bits = 0;
    for (unsigned Byte = 0; Byte < std::min(Size.Bytes, 4u); ++Byte)
      Bits |= (Bytes >> Byte & 1) * 0xff << 8 * Byte;
    if (Bits != 0)
      W.Stale.push_back({RegisterId(Result.Register + Index), Bits, Address});
  }
}

Behaviour load(const Addressing &From, Width Size, const Offsets &Elements) {
  return [=](Wave &W, const Instruction &I) {
    From.startRead(W);
    if (From.Kind == Space::Scalar)
      markStaleWords(W, I.Operands[0], From.address(W, 0), Size);
    for (unsigned Lane : lanes(From.Kind == Space::Scalar ? 1 : W.exec())) {
      // The destination may hold the address, so all is read before any is written.
      std::array<uint32_t, 16> Words{};
      for (auto [Index, Extra] : enumerate(Elements))
        if (const uint8_t *Bytes = From.find(W, Lane, Size.Bytes, false, Extra))
          std::memcpy(&Words[Index * Size.Bytes / 4], Bytes, Size.Bytes);
      if (Size.Signed)
        Words[0] = SignExtend32(Words[0], Size.Bytes * 8);
      if (uint32_t Old = word(W, I.Operands[0], 0, Lane); Size.Half)
        Words[0] =
            Size.High ? Words[0] << 16 | (Old & 0xffff) : (Old & 0xffff0000) | (Words[0] & 0xffff);
      for (unsigned Index = 0; Index < I.Operands[0].Words; ++Index)
        word(W, I.Operands[0], Index, Lane) = Words[Index];
    }
  };
}

Behaviour store(const Addressing &To, Width Size, const Offsets &Elements,
                const SmallVector<Operand, 2> &Data) {
  return [=](Wave &W, const Instruction &) {
    for (unsigned Lane : W.activeLanes())
      for (auto [Value, Extra] : zip_equal(Data, Elements)) {
        std::array<uint32_t, 4> Words{};
        for (unsigned Index = 0; Index < Value.Words; ++Index)
          Words[Index] = word(W, Value, Index, Lane) >> (Size.High ? 16 : 0);
        if (uint8_t *Bytes = To.find(W, Lane, Size.Bytes, true, Extra))
          std::memcpy(Bytes, Words.data(), Size.Bytes);
      }
  };
}

// clang-format would take A * B for a declaration.
// clang-format off
/// A is the value in memory, B the data and C the value to compare with.
const Row Atomics[] = {
    {"add", COMPUTE(A + B)},
    {"sub", COMPUTE(A - B)},
    {"min smin umin", COMPUTE(std::min(A, B))},
    {"max smax umax", COMPUTE(std::max(A, B))},
    {"and", COMPUTE(A & B)},
    {"or", COMPUTE(A | B)},
    {"xor", COMPUTE(A ^ B)},
    {"inc", COMPUTE(A >= B ? 0 : A + 1)},
    {"dec", COMPUTE(A == 0 || A > B ? B : A - 1)},
    {"swap wrxchg storexchg", COMPUTE(B)},
    {"cmpswap cmpst cmpstore", COMPUTE(A == C ? B : A)},
    {"fadd", COMPUTE(X + Y)},
    {"fmin", COMPUTE(std::fmin(X, Y))},
    {"fmax", COMPUTE(std::fmax(X, Y))},
};
// clang-format on

/// Name is the part after "atomic_" or "ds_": add_x2, smin, max_rtn_i32, add_f32.
Behaviour atomic(StringRef Name, const Addressing &At, Operand Result, ArrayRef<Operand> Data) {
  std::string Action = Name.split('_').first.str();
  StringRef Suffix = Name.rsplit('_').second;
  Type Kind = {Type::Unsigned, Suffix == "x2" || Suffix.ends_with("64") ? 64u : 32u};
  if (Suffix.starts_with("i") || isAmong(Action, "smin smax"))
    Kind.Class = Type::Signed;
  if (Suffix.starts_with("f") && Action[0] != 'f')
    Action = "f" + Action;
  const Row *Meaning = find_if(Atomics, [&](const Row &R) { return isAmong(Action, R.Names); });
  if (Meaning == std::end(Atomics) || Data.empty())
    return {};

  // The value to compare with follows the data, in one operand or two. ds_cmpst has it first.
  Operand Value = Data.front(), Expected = Data.back();
  if (Action == "cmpst") {
    std::swap(Value, Expected);
  } else if (Action == "cmpswap") {
    Value.Words = Expected.Words = Kind.Bits / 32;
    Expected.Register += Expected.Words;
  }
  return [=](Wave &W, const Instruction &) {
    At.startRead(W);
    for (unsigned Lane : W.activeLanes()) {
      uint8_t *Bytes = At.find(W, Lane, Kind.Bits / 8, true);
      if (!Bytes)
        return;
      uint64_t Old = 0, Given = W.read(Value, Lane);
      std::memcpy(&Old, Bytes, Kind.Bits / 8);
      Inputs In = {Kind.extend(Old), Kind.extend(Given), Kind.extend(W.read(Expected, Lane)),
                   Kind.toReal(Old), Kind.toReal(Given)};
      Output Out = Meaning->Compute(In);
      uint64_t New = Out.IsReal ? Kind.fromReal(Out.Real) : uint64_t(Out.Integer);
      std::memcpy(Bytes, &New, Kind.Bits / 8);
      W.write(Result, Old, Lane);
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
      !I.hasOnly("offset offset0 offset1 offen glc slc dlc scc sc0 sc1 nt nv th scope"))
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
  // An atomic load of a block's scope is a plain one on some GPUs.
  bool MaySynchronise =
      Returns && !is_contained({Space::Scalar, Space::Scratch, Space::Buffer}, *Kind);
  Addressing Place = {*Kind, Terms, I.number("offset"), MaySynchronise};
  if (Atomic)
    return atomic(Kind == Space::Lds ? Name : Suffix, Place, Result, Data);

  bool Strided = Name.contains("st64") || Suffix.contains("stride64");
  bool Paired = Suffix.consume_front("2addr_") || Action.contains('2');
  Suffix.consume_front("stride64_");
  Width Size = Width::parse(Suffix);
  if (Size.Bytes == 0)
    return {};
  Offsets Elements = {0};
  if (unsigned Step = Size.Bytes * (Strided ? 64 : 1); Paired)
    Elements = {unsigned(I.number("offset0")) * Step, unsigned(I.number("offset1")) * Step};
  return Loads ? load(Place, Size, Elements) : store(Place, Size, Elements, Data);
}

} // namespace wavefold::executor

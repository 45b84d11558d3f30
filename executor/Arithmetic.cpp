// Feeds a row its sources and stores its result. Everything that depends on the encoding is here:
// constants, source and output modifiers, SDWA, op_sel and true16, packed maths and DPP.
#include "executor/Dpp.h"
#include "executor/Operations.h"
#include "executor/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace llvm;

namespace wavefold::executor {
namespace {

/// Some of the bits of a register.
struct Part {
  unsigned Shift = 0, Bits = 64;

  /// An SDWA select: BYTE_n, WORD_n or DWORD.
  static Part named(StringRef Name) {
    unsigned Bits = Name.starts_with("BYTE") ? 8 : Name.starts_with("WORD") ? 16 : 32;
    return {Bits == 32 ? 0 : (Name.back() - '0') * Bits, Bits};
  }
};

struct Source {
  Operand Place;
  Type Kind;
  Part Selected;

  uint64_t read(Wave &W, unsigned Lane) const {
    if (Kind.Class == Type::LaneMask)
      return W.readMask(Place) >> Lane & 1;
    if (Place.Kind == Operand::Real && (Kind.Class == Type::Float || Kind.Bits == 64))
      return Kind.fromReal(Place.RealValue);
    // A literal has 32 bits: the high ones of a double, the low ones of an integer.
    if (Place.Kind == Operand::Literal && Kind.Bits == 64 && isUInt<32>(Place.Value))
      return Kind.Class == Type::Float ? Place.Value << 32
                                       : uint64_t(Type{Kind.Class, 32}.extend(Place.Value));
    return W.read(Place, Lane);
  }

  Number modify(uint64_t Raw) const {
    Raw = Type{Place.SignExtend ? Type::Signed : Type::Unsigned, Selected.Bits}.extend(
        Raw >> Selected.Shift);
    uint64_t Sign = 1ull << (Kind.Bits - 1);
    if (Place.Absolute)
      Raw &= ~Sign;
    return Kind.extend(Place.Negate ? Raw ^ Sign : Raw);
  }
};

/// One evaluation of a row. A packed instruction has two.
struct Slice {
  SmallVector<Source, 3> Sources;
  Part Written;
};

class Arithmetic {
public:
  Arithmetic(const Instruction &I, Operation Op, bool Packed, const Processor &Gpu);
  void operator()(Wave &W, const Instruction &) const;
  /// LLVM's disassembler also accepts DPP forms that no GPU has.
  bool exists(const Instruction &I, const Processor &Gpu) const;
  unsigned results() const { return Results; }

private:
  /// What becomes of the bits of the destination that the result does not cover.
  enum Unused { Zero, SignExtend, Preserve };

  Slice plainSlice(const Instruction &I, ArrayRef<Operand> Places, const Processor &Gpu);
  Slice packedSlice(const Instruction &I, ArrayRef<Operand> Places, bool High) const;
  uint64_t evaluate(Wave &W, const Slice &Piece, unsigned Lane, int MovedLane, bool &Flag) const;
  uint64_t merge(uint64_t Old, uint64_t Result, Part Written) const;
  void runScalar(Wave &W) const;
  void runVector(Wave &W) const;

  Operation Op;
  Operand Destination, Carry;
  SmallVector<Slice, 2> Slices;
  std::optional<Dpp> Moves;
  unsigned MovedSource, Results = 0;
  Unused Rest = Zero;
  double Scale;
  bool Clamp, IsScalar, WritesExec;
};

Arithmetic::Arithmetic(const Instruction &I, Operation Found, bool Packed, const Processor &Gpu)
    : Op(std::move(Found)), Moves(Dpp::of(I)), MovedSource(Dpp::movedSource(I.Name, Gpu)),
      Scale(double(I.number("mul", 1)) / double(I.number("div", 1))), Clamp(I.has("clamp")),
      IsScalar(I.Name[0] == 's' || StringRef(I.Name).starts_with("v_s_")),
      WritesExec(StringRef(I.Name).starts_with("v_cmpx")) {
  Op.Table = I.number("bitop3", Op.Table);
  // In a dot product of mixed signs, neg_lo says which sources are signed.
  if (StringRef(I.Name).contains("_iu"))
    for (auto [Index, IsSigned] : enumerate(I.list("neg_lo")))
      Op.Table |= IsSigned << Index;
  SmallVector<Operand, 4> Places = I.Operands;
  auto TakeFirst = [&] {
    Operand First = Places.front();
    Places.erase(Places.begin());
    ++Results;
    return First;
  };
  // From GFX10 on, v_cmpx writes exec alone.
  if (!(Op.Traits & NoDestination) && (!WritesExec || Gpu.Generation == 9))
    Destination = TakeFirst();
  if (Op.Traits & WritesCarry)
    Carry = TakeFirst();
  if (Op.Traits & Accumulates)
    Places.push_back(Destination);

  if (Packed) {
    Slices = {packedSlice(I, Places, false), packedSlice(I, Places, true)};
    Rest = Preserve;
  } else {
    Slices = {plainSlice(I, Places, Gpu)};
  }
}

bool Arithmetic::exists(const Instruction &I, const Processor &Gpu) const {
  if (!Moves)
    return true;
  ArrayRef<Source> Sources = Slices.front().Sources;
  bool IsWide = any_of(Op.Types, [](Type Each) { return Each.Bits == 64; });
  return (!IsWide || I.has("row_newbcast")) &&
         (Gpu.ScalarDppSource || Sources.size() < 2 || Sources[1].Place.Kind == Operand::Vector);
}

Slice Arithmetic::plainSlice(const Instruction &I, ArrayRef<Operand> Places, const Processor &Gpu) {
  StringRef Name = I.Name;
  bool Mixed = Name.contains("_mix");
  SmallVector<unsigned, 8> High = I.list("op_sel"), IsHalf = I.list("op_sel_hi");
  bool HighResult = Destination.HighHalf || Name.contains("mixhi") ||
                    (!Mixed && High.size() > Places.size() && High.back());
  High.resize(3);
  IsHalf.resize(3);

  Slice Result;
  for (auto [Index, Place] : enumerate(Places)) {
    Source Next = {Place, IsHalf[Index] ? Type{Type::Float, 16} : Op.source(Index), {}};
    if (auto Select = I.modifier("src" + std::to_string(Index) + "_sel"))
      Next.Selected = Part::named(*Select);
    else if (Place.HighHalf || (High[Index] && Next.Kind.Bits == 16))
      Next.Selected = {16, 16};
    Result.Sources.push_back(Next);
  }

  if (auto Select = I.modifier("dst_sel")) {
    StringRef Policy = I.modifier("dst_unused").value_or("");
    Rest = Policy == "UNUSED_PRESERVE" ? Preserve : Policy == "UNUSED_SEXT" ? SignExtend : Zero;
    Result.Written = Part::named(*Select);
  } else if (Op.result().Bits == 16 && !IsScalar) {
    // GFX9 clears the other half, except in the instructions that have op_sel.
    bool HasOpSel =
        (Places.size() == 3 && !Name.contains("legacy")) || isAmong(Name, "v_add_i16 v_sub_i16");
    Rest = Gpu.Generation >= 10 || HasOpSel ? Preserve : Zero;
    Result.Written = {HighResult ? 16u : 0u, 16};
  }
  return Result;
}

Slice Arithmetic::packedSlice(const Instruction &I, ArrayRef<Operand> Places, bool High) const {
  SmallVector<unsigned, 8> Halves = I.list(High ? "op_sel_hi" : "op_sel");
  SmallVector<unsigned, 8> Negated = I.list(High ? "neg_hi" : "neg_lo");
  Halves.resize(3, High);
  Negated.resize(3);
  unsigned Bits = Op.result().Bits;
  Slice Result = {{}, {High * Bits, Bits}};
  for (auto [Index, Place] : enumerate(Places)) {
    Result.Sources.push_back({Place, Op.source(Index), {Halves[Index] * Bits, Bits}});
    Result.Sources.back().Place.Negate = Negated[Index];
  }
  // v_pk_mov_b32 takes its low word from the first source and its high word from the second.
  if (I.Name == "v_pk_mov_b32") {
    Halves = I.list("op_sel");
    Halves.resize(2);
    Result.Sources = {{Places[High], Op.source(0), {Halves[High] * Bits, Bits}}};
  }
  return Result;
}

uint64_t Arithmetic::evaluate(Wave &W, const Slice &Piece, unsigned Lane, int MovedLane,
                              bool &Flag) const {
  Inputs In;
  In.Bits = 0;
  In.Lane = Lane;
  In.Table = Op.Table;
  In.Flag = Flag;
  Number *Integers[] = {&In.A, &In.B, &In.C};
  double *Reals[] = {&In.X, &In.Y, &In.Z};
  for (unsigned Index = 0; Index < Piece.Sources.size(); ++Index) {
    const Source &From = Piece.Sources[Index];
    int FromLane = Index == MovedSource ? MovedLane : int(Lane);
    *Integers[Index] = From.modify(FromLane == Dpp::NoLane ? 0 : From.read(W, FromLane));
    if (From.Kind.Class == Type::Float)
      *Reals[Index] = From.Kind.toReal(*Integers[Index]);
    In.Bits = std::max(In.Bits, From.Kind.Bits);
  }

  Output Out = Op.Compute(In);
  Flag = In.Flag;
  Type Result = Op.result();
  if (!Out.IsReal)
    return uint64_t(Clamp ? Result.saturate(Out.Integer) : Out.Integer) &
           maskTrailingOnes<uint64_t>(Result.Bits);
  double Scaled = Out.Real * Scale;
  return Result.fromReal(Clamp ? std::fmin(std::fmax(Scaled, 0), 1) : Scaled);
}

uint64_t Arithmetic::merge(uint64_t Old, uint64_t Result, Part Written) const {
  uint64_t Mask = maskTrailingOnes<uint64_t>(Written.Bits);
  if (Rest == SignExtend)
    return uint64_t(SignExtend64(Result, Written.Bits)) << Written.Shift;
  return (Rest == Preserve ? Old & ~(Mask << Written.Shift) : 0) | (Result & Mask) << Written.Shift;
}

void Arithmetic::runScalar(Wave &W) const {
  bool Flag = W.Scalars[Scc];
  uint64_t Result = evaluate(W, Slices.front(), 0, 0, Flag);
  W.write(Destination, Result);
  W.Scalars[Scc] = Op.Traits & TestsResult ? Result != 0 : Flag;
}

void Arithmetic::runVector(Wave &W) const {
  uint64_t Active = W.exec(), Writers = Moves ? Moves->writers(Active) : Active;
  uint64_t Carries = 0, Holds = 0;
  // Every lane reads before any writes.
  std::array<uint64_t, MaxLanes> Results;
  for (unsigned Lane : lanes(Writers)) {
    int MovedLane = Moves ? Moves->source(Lane, Active) : int(Lane);
    bool Flag = false;
    uint64_t Value = Rest == Preserve ? W.read(Destination, Lane) : 0;
    for (const Slice &Piece : Slices)
      Value = merge(Value, evaluate(W, Piece, Lane, MovedLane, Flag), Piece.Written);
    Results[Lane] = Value;
    Carries |= uint64_t(Flag) << Lane;
    Holds |= (Value & 1) << Lane;
  }

  if (Op.result().Class == Type::LaneMask)
    W.writeMask(Destination, Holds);
  else
    for (unsigned Lane : lanes(Writers))
      W.write(Destination, Results[Lane], Lane);
  W.writeMask(Carry, Carries);
  if (WritesExec)
    W.writeMask(Operand::scalar(Exec, 2), Holds);
}

void Arithmetic::operator()(Wave &W, const Instruction &) const {
  if (IsScalar)
    runScalar(W);
  else
    runVector(W);
}

/// The halves of a dual issue read their sources before either writes.
Behaviour issueTogether(Behaviour First, Behaviour Second) {
  return [First = std::move(First), Second = std::move(Second)](Wave &W, const Instruction &I) {
    VectorRegister &Written = W.vector(I.Operands[0].Register);
    VectorRegister Held = Written;
    First(W, I);
    std::swap(Written, Held);
    Second(W, *I.Partner);
    Written = Held;
  };
}

} // namespace

Behaviour bindArithmetic(Instruction &I, const Processor &Gpu) {
  StringRef Name = I.Name;
  bool Packed = Name.consume_front("v_pk_");
  std::optional<Operation> Op = findOperation((Packed ? "v_" : "") + Name.str());
  bool KnownModifiers =
      Dpp::of(I) || I.hasOnly("clamp mul div op_sel op_sel_hi neg_lo neg_hi bitop3 dst_sel "
                              "dst_unused src0_sel src1_sel");
  if (!Op || !KnownModifiers)
    return {};
  Arithmetic Own(I, *Op, Packed, Gpu);
  if (!Own.exists(I, Gpu))
    return {};
  I.Results = Own.results();
  I.ReadsResults = Op->Traits & Accumulates || I.modifier("dst_unused") == "UNUSED_PRESERVE";
  if (!I.Partner)
    return Own;
  Behaviour Other = bindArithmetic(*I.Partner, Gpu);
  return Other ? issueTogether(std::move(Own), std::move(Other)) : Behaviour();
}

} // namespace wavefold::executor

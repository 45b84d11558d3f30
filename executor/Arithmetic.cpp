// Feeds a row its sources and stores its result. Everything that depends on the encoding is here:
// source and output modifiers, SDWA, op_sel and true16, packed maths and DPP.
#include "executor/Source.h"
#include "executor/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

/// One evaluation of a row. A packed instruction has two.
struct Slice {
  SmallVector<Source, 3> Sources;
  Part Written;
};

/// In a dot product of two pairs, the modifiers of packed maths apply to each half.
void arrangePairs(const Instruction &I, MutableArrayRef<Source> Sources) {
  auto Item = [&](StringRef Key, unsigned Index, unsigned Default = 0) {
    SmallVector<unsigned, 8> Items = I.list(Key);
    return Index < Items.size() ? Items[Index] : Default;
  };
  for (unsigned Index : {0, 1})
    Sources[Index].Pair = {Item("op_sel", Index) * 16, Item("op_sel_hi", Index, 1) * 16,
                           Item("neg_lo", Index) << 15 | Item("neg_hi", Index) << 31,
                           StringRef(I.Name).ends_with("bf16")};
  Sources[2].Place.Negate |= Item("neg_lo", 2);
}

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
  void evaluate(Wave &W, const Slice &Piece, unsigned Count, Batch &Job) const;
  void store(Wave &W, const Batch &Job, Part Written) const;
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
  if (StringRef(I.Name).contains("fp8") || StringRef(I.Name).contains("bf8"))
    Op.Table = Gpu.FiniteFloat8;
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
    Source Next = {Place, Mixed && IsHalf[Index] ? Type{Type::Float, 16} : Op.source(Index), {}};
    if (auto Select = I.modifier("src" + std::to_string(Index) + "_sel"))
      Next.Selected = Part::named(*Select);
    else if (I.has("byte_sel"))
      Next.Selected = {unsigned(I.number("byte_sel")) * 8, 8};
    else if (Place.HighHalf || (High[Index] && Next.Kind.Bits == 16))
      Next.Selected = {16, 16};
    Result.Sources.push_back(Next);
  }
  if (Name.starts_with("v_dot2"))
    arrangePairs(I, Result.Sources);

  if (auto Select = I.modifier("dst_sel")) {
    StringRef Policy = I.modifier("dst_unused").value_or("");
    Rest = Policy == "UNUSED_PRESERVE" ? Preserve : Policy == "UNUSED_SEXT" ? SignExtend : Zero;
    Result.Written = Part::named(*Select);
  } else if (Op.result().Bits == 16 && !IsScalar) {
    // GFX9 clears the other half, except in the instructions that have op_sel.
    bool HasOpSel = (Places.size() == 3 && !Name.contains("legacy")) ||
                    isAmong(Name, "v_add_i16 v_sub_i16 v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32");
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

void Arithmetic::evaluate(Wave &W, const Slice &Piece, unsigned Count, Batch &Job) const {
  static const Column Zeros = {};
  std::array<Column, 3> Columns;
  Job.Sources.fill(&Zeros);
  Job.Bits = 0;
  for (unsigned Index = 0; Index < std::min(Piece.Sources.size(), Columns.size()); ++Index) {
    const Source &From = Piece.Sources[Index];
    From.read(W, Count, Moves && Index == MovedSource ? &*Moves : nullptr, Columns[Index]);
    Job.Sources[Index] = &Columns[Index];
    Job.Bits = std::max(Job.Bits, From.Kind.Bits);
  }
  Job.Table = Op.Table;
  Job.Result = Op.result();
  Job.Scale = Scale;
  Job.Clamp = Clamp;
  Op.Compute.ManyLanes(Job);
}

void Arithmetic::store(Wave &W, const Batch &Job, Part Written) const {
  for (unsigned Word = 0; Word < Destination.Words; ++Word) {
    if (Written.Bits < 64 && Written.Shift / 32 != Word)
      continue;
    VectorRegister &Target = W.vector(Destination.Register + Word);
    unsigned Bits = std::min(Written.Bits, Op.result().Bits), Shift = Written.Shift % 32;
    if (Bits >= 32) {
      unsigned From = 32 * Word - Written.Shift;
      if (Job.Lanes == maskTrailingOnes<uint64_t>(W.size()))
        for (unsigned Lane = 0, Count = W.size(); Lane < Count; ++Lane)
          Target[Lane] = Job.Results[Lane] >> From;
      else
        for (unsigned Lane : lanes(Job.Lanes))
          Target[Lane] = Job.Results[Lane] >> From;
      continue;
    }
    uint32_t Kept = Rest == Preserve ? ~(maskTrailingOnes<uint32_t>(Written.Bits) << Shift) : 0;
    Type Extended = {Rest == SignExtend ? Type::Signed : Type::Unsigned, Written.Bits};
    for (unsigned Lane : lanes(Job.Lanes)) {
      uint32_t Value = Extended.extend(Job.Results[Lane] & maskTrailingOnes<uint32_t>(Bits));
      Target[Lane] = (Target[Lane] & Kept) | Value << Shift;
    }
  }
}

void Arithmetic::runScalar(Wave &W) const {
  Batch Job;
  Job.Lanes = 1;
  Job.Flags = W.Scalars[Scc];
  evaluate(W, Slices.front(), 1, Job);
  uint64_t Result = Job.Results[0] & maskTrailingOnes<uint64_t>(Op.result().Bits);
  W.write(Destination, Result);
  W.Scalars[Scc] = Op.Traits & TestsResult ? Result != 0 : Job.Flags;
}

void Arithmetic::runVector(Wave &W) const {
  // Every lane of every slice reads before any writes.
  std::array<Batch, 2> Jobs;
  for (auto [Piece, Job] : zip_first(Slices, Jobs)) {
    Job.Lanes = Moves ? Moves->writers(W.exec()) : W.exec();
    Job.Flags = 0;
    evaluate(W, Piece, W.size(), Job);
  }
  if (Op.result().Class == Type::LaneMask) {
    W.writeMask(Destination, Jobs[0].Flags);
    if (WritesExec)
      W.writeMask(Operand::scalar(Exec, 2), Jobs[0].Flags);
    return;
  }
  for (auto [Piece, Job] : zip_first(Slices, Jobs))
    store(W, Job, Piece.Written);
  if (Op.Traits & WritesCarry)
    W.writeMask(Carry, Jobs[0].Flags);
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
      Dpp::of(I) ||
      I.hasOnly("clamp mul div op_sel op_sel_hi neg_lo neg_hi bitop3 byte_sel dst_sel "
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

// Feeds a row its sources and stores its result. Everything that depends on the encoding is here:
// source and output modifiers, SDWA, op_sel and true16, packed maths and DPP.
#include "executor/instructions/Source.h"
#include "executor/instructions/Units.h"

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
  void evaluate(Wave &W, const Slice &Piece, WideBatch &Job) const;
  void evaluate(Wave &W, const Slice &Piece, WordBatch &Job) const;
  void store(Wave &W, unsigned Word, const VectorRegister &Values, Part Written,
             uint64_t Writers) const;
  void storeFlags(Wave &W, uint64_t Flags) const;
  void runScalar(Wave &W) const;
  void runWide(Wave &W, uint64_t Writers) const;
  void runWords(Wave &W, uint64_t Writers) const;
  bool setsFlags() const { return Op.result().Class == Type::LaneMask || Op.Traits & WritesCarry; }
  const Dpp *movesOf(unsigned Source) const {
    return Moves && Source == MovedSource ? &*Moves : nullptr;
  }

  Operation Op;
  Operand Destination, Carry;
  SmallVector<Slice, 2> Slices;
  std::optional<Dpp> Moves;
  unsigned MovedSource, Results = 0;
  Unused Rest = Zero;
  double Scale;
  bool Clamp, IsScalar, WritesExec, FitsWords;
  /// The width of the widest source.
  unsigned Bits = 0;
};

Arithmetic::Arithmetic(const Instruction &I, Operation Found, bool Packed, const Processor &Gpu)
    : Op(std::move(Found)), Moves(Dpp::of(I)), MovedSource(Dpp::movedSource(I.Name, Gpu)),
      Scale(double(I.number("mul", 1)) / double(I.number("div", 1))), Clamp(I.has("clamp")),
      IsScalar(I.Name[0] == 's' || StringRef(I.Name).starts_with("v_s_")),
      WritesExec(StringRef(I.Name).starts_with("v_cmpx")) {
  Op.Form.TruthTable = I.number("bitop3");
  Op.Form.FiniteFloat8 = Gpu.FiniteFloat8;
  // In a dot product of mixed signs, neg_lo says which sources are signed.
  if (StringRef(I.Name).contains("_iu"))
    for (auto [Index, IsSigned] : enumerate(I.list("neg_lo")))
      Op.Form.SignedSources |= IsSigned << Index;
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
  for (const Slice &Piece : Slices)
    for (const Source &Each : Piece.Sources)
      Bits = std::max(Bits, Each.Kind.Bits);
  Type Result = Op.result();
  bool IsHalf = Result.Class == Type::Float && Result.Bits == 16;
  FitsWords = canRunVectorised() && !Clamp && Scale == 1 && !IsHalf && Result.Bits <= 32 &&
              Bits <= 32 && (Bits == 32 || Result.Bits != 16);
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
    else if (Name.ends_with("_fp4") && Index == 0)
      Next.Selected = {(High[0] + 2 * High[1]) * 8, 8};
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
  unsigned Width = Op.result().Bits;
  Slice Result = {{}, {High * Width, Width}};
  for (auto [Index, Place] : enumerate(Places)) {
    Result.Sources.push_back({Place, Op.source(Index), {Halves[Index] * Width, Width}});
    Result.Sources.back().Place.Negate = Negated[Index];
  }
  // v_pk_mov_b32 takes its low word from the first source and its high word from the second.
  if (I.Name == "v_pk_mov_b32") {
    Halves = I.list("op_sel");
    Halves.resize(2);
    Result.Sources = {{Places[High], Op.source(0), {Halves[High] * Width, Width}}};
  }
  return Result;
}

void Arithmetic::evaluate(Wave &W, const Slice &Piece, WideBatch &Job) const {
  static const WideBatch::Column Zeros = {};
  std::array<WideBatch::Column, 3> Columns;
  Job.Sources.fill(&Zeros);
  for (unsigned Index = 0; Index < std::min(Piece.Sources.size(), Columns.size()); ++Index) {
    Piece.Sources[Index].read(W, movesOf(Index), Columns[Index]);
    Job.Sources[Index] = &Columns[Index];
  }
  Job.Bits = Bits;
  Job.Form = Op.Form;
  Job.Result = Op.result();
  Job.Scale = Scale;
  Job.Clamp = Clamp;
  Op.Compute.Wide(Job);
}

void Arithmetic::evaluate(Wave &W, const Slice &Piece, WordBatch &Job) const {
  static const VectorRegister Zeros = {};
  std::array<std::array<VectorRegister, 2>, 3> Spare;
  for (unsigned Index = 0; Index < Spare.size(); ++Index)
    Job.Sources[Index] = Index < Piece.Sources.size()
                             ? Piece.Sources[Index].read(W, movesOf(Index), Spare[Index])
                             : WordBatch::Column{Zeros.data(), Zeros.data(), 0};
  Job.Count = W.size();
  Job.Form = Op.Form;
  Op.Compute.Words(Job);
}

/// Writes one word of the destination.
void Arithmetic::store(Wave &W, unsigned Word, const VectorRegister &Values, Part Written,
                       uint64_t Writers) const {
  VectorRegister &Target = W.vector(Destination.Register + Word);
  unsigned Width = std::min(Written.Bits, 32u), Shift = Written.Shift % 32;
  uint32_t Taken = maskTrailingOnes<uint32_t>(std::min(Width, Op.result().Bits));
  if (Taken == ~0u && Writers == maskTrailingOnes<uint64_t>(W.size())) {
    Target = Values;
    return;
  }
  uint32_t Kept = Rest == Preserve ? ~(maskTrailingOnes<uint32_t>(Width) << Shift) : 0;
  uint32_t Sign = uint32_t(Rest == SignExtend) << (Width - 1);
  VectorRegister Writes;
  spreadMask(Writers, Writes);
  for (size_t Lane = 0, Count = W.size(); Lane < Count; ++Lane) {
    uint32_t New = (Target[Lane] & Kept) | (((Values[Lane] & Taken) ^ Sign) - Sign) << Shift;
    Target[Lane] ^= (Target[Lane] ^ New) & -Writes[Lane];
  }
}

void Arithmetic::storeFlags(Wave &W, uint64_t Flags) const {
  W.writeMask(Op.Traits & WritesCarry ? Carry : Destination, Flags);
  if (WritesExec)
    W.writeMask(Operand::scalar(Exec, 2), Flags);
}

void Arithmetic::runScalar(Wave &W) const {
  Inputs In;
  Number *Integers[] = {&In.A, &In.B, &In.C};
  double *Reals[] = {&In.X, &In.Y, &In.Z};
  for (auto [From, Integer, Real] : zip(Slices.front().Sources, Integers, Reals)) {
    uint64_t Raw = From.readUniform(W);
    *Integer = From.Kind.extend(Raw);
    if (From.Kind.Class == Type::Float)
      *Real = From.Kind.toReal(Raw);
  }
  In.Bits = Bits;
  In.Form = Op.Form;
  In.Flag = W.Scalars[Scc];
  uint64_t Result = Op.Compute.OneLane(In).bits(Op.result(), Scale, Clamp) &
                    maskTrailingOnes<uint64_t>(Op.result().Bits);
  W.write(Destination, Result);
  W.Scalars[Scc] = Op.Traits & TestsResult ? Result != 0 : In.Flag;
}

// In both of these, every slice reads before any writes.

void Arithmetic::runWide(Wave &W, uint64_t Writers) const {
  std::array<WideBatch, 2> Jobs;
  for (auto [Piece, Job] : zip_first(Slices, Jobs)) {
    Job.Lanes = Writers;
    Job.Results.fill(0);
    evaluate(W, Piece, Job);
  }
  for (auto [Piece, Job] : zip_first(Slices, Jobs))
    for (unsigned Word = 0; Word < (Op.result().Bits + 16) / 32; ++Word) {
      VectorRegister Values;
      for (size_t Lane = 0; Lane < MaxLanes; ++Lane)
        Values[Lane] = Job.Results[Lane] >> 32 * Word;
      store(W, Word + Piece.Written.Shift / 32, Values, Piece.Written, Writers);
    }
  if (setsFlags())
    storeFlags(W, Jobs[0].Flags);
}

void Arithmetic::runWords(Wave &W, uint64_t Writers) const {
  std::array<WordBatch, 2> Jobs;
  for (auto [Piece, Job] : zip_first(Slices, Jobs))
    evaluate(W, Piece, Job);
  if (Op.result().Class != Type::LaneMask)
    for (auto [Piece, Job] : zip_first(Slices, Jobs))
      store(W, Piece.Written.Shift / 32, Job.Results, Piece.Written, Writers);
  if (setsFlags())
    storeFlags(W, gatherMask(Jobs[0].Flags, W.size()) & Writers);
}

void Arithmetic::operator()(Wave &W, const Instruction &) const {
  if (IsScalar)
    return runScalar(W);
  uint64_t Writers = Moves ? Moves->writers(W.exec()) : W.exec();
  if (FitsWords)
    runWords(W, Writers);
  else
    runWide(W, Writers);
  // Such a lane keeps what its register held, which the DPP builtins mostly leave unset.
  if (Moves && W.Inactive.Word && Destination.Kind == Operand::Vector)
    for (unsigned Lane : lanes(W.exec() & Moves->writers(~0ull) & ~Writers))
      W.write(Destination, W.Inactive.Word, Lane);
}

/// The halves of a dual issue read their sources before either writes.
Behaviour issueTogether(Behaviour First, Behaviour Second) {
  return [First = std::move(First), Second = std::move(Second)](Wave &W, const Instruction &I) {
    const Operand &Written = I.Operands[0];
    std::array<VectorRegister, 2> Held;
    auto Exchange = [&] {
      for (unsigned Word = 0; Word < Written.Words; ++Word)
        std::swap(W.vector(Written.Register + Word), Held[Word]);
    };
    for (unsigned Word = 0; Word < Written.Words; ++Word)
      Held[Word] = W.vector(Written.Register + Word);
    First(W, I);
    Exchange();
    Second(W, *I.Partner);
    Exchange();
  };
}

} // namespace

Behaviour bindArithmetic(Instruction &I, const Processor &Gpu) {
  StringRef Name = I.Name;
  bool Packed = Name.consume_front("v_pk_");
  std::optional<Operation> Op = findOperation((Packed ? "v_" : "") + Name.str());
  bool KnownModifiers =
      I.hasOnly("clamp mul div op_sel op_sel_hi neg_lo neg_hi bitop3 byte_sel dst_sel dst_unused "
                "src0_sel src1_sel quad_perm dpp8 row_shl row_shr row_ror row_mirror "
                "row_half_mirror row_share row_newbcast row_xmask row_bcast wave_shl wave_shr "
                "wave_rol wave_ror row_mask bank_mask bound_ctrl fi");
  // In v_add_min and v_add_max, clamp means a floor of 0.
  if (!Op || !KnownModifiers || (I.has("clamp") && StringRef(I.Name).contains("_add_m")))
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

#include "executor/instructions/Atomics.h"

#include "executor/instructions/Operations.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavefold::executor {

// clang-format would take A * B for a declaration.
// clang-format off
/// A is the value in memory, B the data and C the value to compare with.
static const Row Atomics[] = {
    {"add", COMPUTE(A + B)},
    {"sub", COMPUTE(A - B)},
    {"rsub", COMPUTE(B - A)},
    {"csub sub_clamp", COMPUTE(A < B ? 0 : A - B)},
    {"cond_sub", COMPUTE(A < B ? A : A - B)},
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
    {"fmin fmin_num", COMPUTE(std::fmin(X, Y))},
    {"fmax fmax_num", COMPUTE(std::fmax(X, Y))},
};
// clang-format on

Behaviour bindAtomic(StringRef Name, const Addressing &At, Operand Result, ArrayRef<Operand> Data) {
  // Every word but these must be part of a row's name.
  SmallVector<StringRef, 4> Words(split(Name, '_'));
  erase(Words, "rtn");
  StringRef Suffix = isAmong(Words.back(), "x2 b32 b64 u32 u64 i32 i64 f32 f64 f16 bf16")
                         ? Words.pop_back_val()
                         : "";
  std::string Action = join(Words, "_");
  bool IsPacked = Suffix.ends_with("16");
  Type Kind = {Type::Unsigned, Suffix == "x2" || Suffix.ends_with("64") ? 64u : 32u};
  if (Suffix.starts_with("i") || isAmong(Action, "smin smax"))
    Kind.Class = Type::Signed;
  if (Suffix.starts_with("f") && !IsPacked)
    Action = "f" + Action;
  const Row *Meaning = find_if(Atomics, [&](const Row &R) { return isAmong(Action, R.Names); });
  std::optional<Operation> Packed = findOperation(("atomic_" + Action + "_" + Suffix).str());
  if (Data.empty() || (IsPacked ? !Packed : Meaning == std::end(Atomics)))
    return {};
  Computation Compute = IsPacked ? Packed->Compute : Meaning->Compute;

  // The value to compare with follows the data, in one operand or two. ds_cmpst has it first.
  Operand Value = Data.front(), Expected = Data.back();
  if (Action == "cmpst") {
    std::swap(Value, Expected);
  } else if (Action == "cmpswap") {
    Value.Words = Expected.Words = Kind.Bits / 32;
    Expected.Register += Expected.Words;
  }
  return [=](Wave &W, const Instruction &I) {
    Access Changing(W, I, At, Kind.Bits / 8, true, true);
    for (unsigned Lane : W.activeLanes()) {
      uint8_t *Bytes = Changing.find(Lane);
      if (!Bytes)
        return;
      uint64_t Old = 0, Given = W.read(Value, Lane);
      std::memcpy(&Old, Bytes, Kind.Bits / 8);
      Inputs In = {Kind.extend(Old), Kind.extend(Given), Kind.extend(W.read(Expected, Lane)),
                   Kind.toReal(Old), Kind.toReal(Given)};
      Output Out = Compute.OneLane(In);
      uint64_t New = Out.IsReal ? Kind.fromReal(Out.Real) : uint64_t(Out.Integer);
      std::memcpy(Bytes, &New, Kind.Bits / 8);
      W.write(Result, Old, Lane);
    }
    if (I.Results != 0)
      Changing.noteResult(Result);
  };
}

} // namespace wavefold::executor

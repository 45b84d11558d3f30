#include "executor/instructions/Operations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <algorithm>

using namespace llvm;

namespace wavefold::executor {

namespace {

/// The words of Text that name a type, such as u32, f16 and mask.
SmallVector<Type, 4> parseTypes(StringRef Text, char Separator) {
  SmallVector<Type, 4> Types;
  for (StringRef Word : split(Text, Separator)) {
    unsigned Bits = 0;
    if (Word == "mask")
      Types.push_back({Type::LaneMask, 1});
    else if (Word.size() > 1 && StringRef("buif").contains(Word[0]) &&
             !Word.drop_front().getAsInteger(10, Bits))
      Types.push_back({Word[0] == 'f'   ? Type::Float
                       : Word[0] == 'i' ? Type::Signed
                                        : Type::Unsigned,
                       Bits});
  }
  return Types;
}

void addNames(StringMap<const Row *> &Rows, const std::string &Pattern, const Row &Meaning) {
  auto [Before, Rest] = StringRef(Pattern).split('{');
  if (Rest.empty()) {
    Rows[Pattern] = &Meaning;
    return;
  }
  auto [Choices, After] = Rest.split('}');
  for (StringRef Choice : split(Choices, ','))
    addNames(Rows, (Before + Choice + After).str(), Meaning);
}

enum Outcome : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

unsigned order(double Left, double Right) {
  unsigned Ordered = (Left < Right) * Less | (Left == Right) * Equal | (Left > Right) * Greater;
  return Ordered | !Ordered * Unordered;
}
unsigned order(Number Left, Number Right) { return Less << ((Left >= Right) + (Left > Right)); }

/// v_cmp_lt_f32, v_cmpx_eq_u64, s_cmp_lg_u32, s_cmpk_gt_i32, ...
std::optional<Operation> findComparison(StringRef Name) {
  // Each condition's position is the set of outcomes for which it holds.
  static const StringRef Conditions[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                         "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  SmallVector<StringRef, 4> Words(split(Name, '_'));
  if (Words.size() != 4 || !Words[1].starts_with("cmp"))
    return std::nullopt;
  const auto *Condition = find(Conditions, Words[2] == "ne"  ? "lg"
                                           : Words[2] == "t" ? "tru"
                                                             : Words[2]);
  SmallVector<Type, 4> Types = parseTypes(Name, '_');
  if (Condition == std::end(Conditions) || Types.size() != 1)
    return std::nullopt;

  Type Compared = Types.front();
  Operation Result;
  if (Compared.Class == Type::Float)
    Result.Compute = COMPUTE(Flag = Form.Outcomes & order(X, Y));
  else
    Result.Compute = COMPUTE(Flag = Form.Outcomes & order(A, B));
  Result.Traits = Words[0] == "s" ? unsigned(NoDestination) : 0;
  Result.Form.Outcomes = Condition - Conditions;
  Result.Types = {{Type::LaneMask, 1}, Compared};
  if (Words[1] == "cmpk")
    Result.Types.push_back({Compared.Class, 16});
  return Result;
}

} // namespace

std::optional<Operation> findOperation(StringRef Name) {
  static const StringMap<const Row *> Rows = [] {
    StringMap<const Row *> Result;
    for (ArrayRef<Row> Table : {integerRows(), floatRows(), smallFloatRows()})
      for (const Row &Meaning : Table)
        for (StringRef Pattern : split(Meaning.Names, ' '))
          addNames(Result, Pattern.str(), Meaning);
    return Result;
  }();
  const Row *Meaning = Rows.lookup(Name);
  if (!Meaning)
    return findComparison(Name);
  SmallVector<Type, 4> Types = parseTypes(Meaning->Types, ' ');
  return Operation{
      Meaning->Compute, Meaning->Traits, {}, Types.empty() ? parseTypes(Name, '_') : Types};
}

} // namespace wavefold::executor

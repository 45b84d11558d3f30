#include "isa/Statement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavefold::assembly {
namespace {

/// Splits at the commas and spaces that are outside brackets.
SmallVector<StringRef> tokenise(StringRef Text) {
  SmallVector<StringRef> Tokens;
  size_t Start = 0;
  int Depth = 0;
  for (size_t I = 0; I <= Text.size(); ++I) {
    char C = I < Text.size() ? Text[I] : ' ';
    Depth += (C == '[' || C == '(') - (C == ']' || C == ')');
    if (Depth != 0 || (C != ',' && !isSpace(C)))
      continue;
    if (I > Start)
      Tokens.push_back(Text.slice(Start, I));
    Start = I + 1;
  }
  return Tokens;
}

bool unwrap(StringRef &Token, StringRef Open, StringRef Close) {
  return Token.ends_with(Close) && Token.consume_front(Open) && Token.consume_back(Close);
}

bool parseNamedRegister(StringRef Token, Operand &Result) {
  bool High = Token.consume_back("_hi");
  bool Single = High || Token.consume_back("_lo") || Token == "m0" || Token == "src_scc";
  unsigned Register = StringSwitch<unsigned>(Token)
                          .Case("vcc", Vcc)
                          .Case("exec", Exec)
                          .Case("m0", M0)
                          .Case("flat_scratch", FlatScratch)
                          .Case("src_shared_base", SharedBase)
                          .Case("src_private_base", PrivateBase)
                          .Case("src_flat_scratch_base", PrivateBase)
                          .Case("src_scc", Scc)
                          .Default(0);
  if (Register == 0)
    return false;
  Result.Kind = Operand::Scalar;
  Result.Register = Register + High;
  // As a 64-bit source, the low half's name stands for the whole.
  Result.Words = Single && (High || Token != "src_flat_scratch_base") ? 1 : 2;
  return true;
}

/// s4, v[2:3], a0, ttmp8, v1.h
bool parseNumberedRegister(StringRef Token, Operand &Result) {
  StringRef File = Token.take_while(isAlpha);
  if (!isAmong(File, "s v a ttmp"))
    return false;
  Token = Token.drop_front(File.size());
  Result.HighHalf = Token.consume_back(".h");
  Result.LowHalf = Token.consume_back(".l");
  auto [FirstText, LastText] = unwrap(Token, "[", "]") ? Token.split(':') : std::pair(Token, Token);
  unsigned First = 0, Last = 0;
  if (FirstText.getAsInteger(10, First) || LastText.getAsInteger(10, Last) ||
      Last - First >= VectorRegisterCount)
    return false;
  Result.Kind = File == "v" || File == "a" ? Operand::Vector : Operand::Scalar;
  Result.Register = First + (File == "a" ? FirstAccumulator : File == "ttmp" ? Ttmp : 0);
  Result.Words = Last - First + 1;
  return true;
}

std::optional<Operand> parseOperand(StringRef Token) {
  Operand Result;
  Result.Negate = unwrap(Token, "neg(", ")") ||
                  (Token.size() > 1 && !isDigit(Token[1]) && Token.consume_front("-"));
  Result.Absolute = unwrap(Token, "|", "|");
  Result.SignExtend = unwrap(Token, "sext(", ")");
  unwrap(Token, "lit(", ")");
  bool IsWhole = unwrap(Token, "lit64(", ")");
  if (Token == "off" || Token == "null" || parseNamedRegister(Token, Result) ||
      parseNumberedRegister(Token, Result))
    return Result;

  // Inline constants are printed in decimal and literals in hexadecimal.
  if (uint64_t Bits = 0; Token.starts_with("0x") && !Token.getAsInteger(0, Bits)) {
    Result.Kind = IsWhole ? Operand::Integer : Operand::Literal;
    Result.Value = Bits;
  } else if (!Token.getAsInteger(0, Result.Value)) {
    Result.Kind = Operand::Integer;
  } else if (Token.contains('.') && to_float(Token, Result.RealValue)) {
    Result.Kind = Operand::Real;
  } else {
    return std::nullopt;
  }
  return Result;
}

} // namespace

bool isAmong(StringRef Word, StringRef Words) { return is_contained(split(Words, ' '), Word); }

std::string registerName(RegisterId Register) {
  if (Register >= FirstVectorId + FirstAccumulator)
    return "a" + utostr(Register - FirstVectorId - FirstAccumulator);
  if (Register >= FirstVectorId)
    return "v" + utostr(Register - FirstVectorId);
  unsigned Pair = Register & ~1;
  return Pair == Vcc ? "vcc" : Pair == Exec ? "exec" : Pair == M0 ? "m0" : "s" + utostr(Register);
}

SmallVector<RegisterId, 4> Operand::registers() const {
  SmallVector<RegisterId, 4> Result;
  for (unsigned Word = 0; Word < Words && (Kind == Scalar || Kind == Vector); ++Word)
    Result.push_back((Kind == Vector ? FirstVectorId : 0) + Register + Word);
  return Result;
}

Statement::Statement(StringRef Line) : Text(Line.trim()) {
  SmallVector<StringRef> Tokens = tokenise(Line.split("::").first);
  // A user's own assembly may be anything.
  if (Tokens.empty())
    Tokens.push_back(Line);
  StringRef Mnemonic = Tokens.front();
  for (StringRef Encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
    Mnemonic.consume_back(Encoding);
  bool Dual = Mnemonic.consume_front("v_dual_");
  Name = (Dual ? "v_" : "") + Mnemonic.str();
  Kind = kindOf(Name);

  for (StringRef Token : drop_begin(Tokens)) {
    if (std::optional<Operand> Parsed = parseOperand(Token))
      Operands.push_back(*Parsed);
    else
      Modifiers.emplace_back(Token.split(':').first, Token.split(':').second);
  }
  if (Dual && Mnemonic == "cndmask_b32" && Operands.size() == 3)
    Operands.push_back(Operand::scalar(Vcc, 1));
}

std::optional<StringRef> Statement::modifier(StringRef Key) const {
  for (const auto &[Given, Value] : Modifiers)
    if (Given == Key)
      return StringRef(Value);
  return std::nullopt;
}

int64_t Statement::number(StringRef Key, int64_t Default) const {
  int64_t Value = 0;
  return modifier(Key).value_or("").getAsInteger(0, Value) ? Default : Value;
}

SmallVector<unsigned, 8> Statement::list(StringRef Key) const {
  SmallVector<unsigned, 8> Items;
  for (char C : modifier(Key).value_or(""))
    if (isDigit(C))
      Items.push_back(C - '0');
  return Items;
}

bool Statement::hasOnly(StringRef Known) const {
  return all_of(Modifiers, [&](const auto &Modifier) { return isAmong(Modifier.first, Known); });
}

} // namespace wavefold::assembly

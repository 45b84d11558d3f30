#include "tests/random/Generator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <map>

using namespace llvm;

namespace wavefold::test {
namespace {

/// Sorted, so that a seed does not depend on the order of linking.
std::map<StringRef, Value (*)(Generator &)> &idioms() {
  static std::map<StringRef, Value (*)(Generator &)> Registered;
  return Registered;
}

Value wordVariable(unsigned Index) { return {"v" + utostr(Index), variable(Index)}; }

} // namespace

Idiom::Idiom(StringRef Name, Value (*Build)(Generator &)) { idioms()[Name] = Build; }

std::vector<StringRef> idiomNames() {
  auto Names = make_first_range(idioms());
  return {Names.begin(), Names.end()};
}

std::string fill(StringRef Pattern, ArrayRef<Spelling> Operands) {
  std::string Text = "(";
  for (size_t Index = 0; Index < Pattern.size(); ++Index)
    if (Pattern[Index] == '$')
      Text += Operands[Pattern[++Index] - '0'].Text;
    else
      Text += Pattern[Index];
  return Text + ")";
}

Generator::Generator(const Recipe &Wanted) : Random(Wanted.Seed), WaveSize(Wanted.Target.WaveSize) {
  Kernel.From = Wanted;
}

unsigned Generator::width() { return oneIn(4) ? WaveSize : 2 << below(Log2_32(WaveSize)); }

Value Generator::word() {
  if (IdiomDepth < 2 && oneIn(6))
    return let(idiom());
  if (oneIn(6))
    return pick<Value>({{"u0", variable(FirstUniform)}, {"u1", variable(SecondUniform)}});
  return wordVariable(below(WordCount));
}

Value Generator::varying() {
  Value X = word();
  return let({fill("$0 + salt", {X}), MEANS(X(T) + variable(Salt)(T))});
}

Value Generator::condition() {
  Value X = varying(), Y = wordVariable(below(WordCount));
  unsigned Bit = below(32);
  return pick<Value>({{fill("$0 > $1", {X, Y}), MEANS(X(T) > Y(T))},
                      {fill("int($0) < int($1)", {X, Y}), MEANS(int32_t(X(T)) < int32_t(Y(T)))},
                      {fill("($0 >> $1 & 1) != 0", {X, Bit}), MEANS(X(T) >> Bit & 1)},
                      {fill("$0 % 8 != 0", {X}), MEANS(X(T) % 8 != 0)}});
}

Value Generator::laneLike() {
  unsigned Size = WaveSize;
  return pick<Value>({{"__lane_id()", MEANS(T.Lane)},
                      {"wavefold::lane_id()", MEANS(T.Lane)},
                      {"(flat % warpSize)", MEANS(T.Lane)},
                      {"(threadIdx.x % warpSize)", MEANS(T.id().X % Size)}});
}

Value Generator::idCondition() {
  Value Lane = laneLike();
  unsigned Width = width(), Limit = below(Width), Row = below(block().Y);
  unsigned Bound = pick({32u, 64u, 128u, 1 + below(block().X)});
  return pick<Value>(
      {{fill("$0 % $1 == $2", {Lane, Width, Limit}), MEANS(Lane(T) % Width == Limit)},
       {fill("$0 % $1 >= $2", {Lane, Width, Limit}), MEANS(Lane(T) % Width >= Limit)},
       {fill("($0 & $1) == 0", {Lane, Limit}), MEANS((Lane(T) & Limit) == 0)},
       {fill("$0 <= $1", {Lane, Limit}), MEANS(Lane(T) <= Limit)},
       {fill("threadIdx.x < $0", {Bound}), MEANS(T.id().X < Bound)},
       {fill("threadIdx.y == $0", {Row}), MEANS(T.id().Y == Row)}});
}

void Generator::line(const std::string &Text) {
  Kernel.Text += std::string(2 * Indent, ' ') + Text + "\n";
}

Value Generator::let(const Value &X, StringRef Type) {
  unsigned Index = Kernel.VariableCount++;
  std::string Name = "t" + utostr(Index);
  line(Type.str() + " " + Name + " = " + X.Text + ";");
  uint64_t Mask = Type == "u32" ? ~0u : ~0ull;
  Current.push_back({Statement::Assign, MEANS(X(T) & Mask), Index});
  return {Name, variable(Index)};
}

std::vector<Statement> Generator::nested(const std::string &Opening,
                                         function_ref<void()> Contents) {
  line(Opening + " {");
  std::vector<Statement> Outer = std::exchange(Current, {});
  ++Indent;
  Contents();
  --Indent;
  line("}");
  return std::exchange(Current, std::move(Outer));
}

void Generator::storeIf(const Value &OnIds, const Value &X) {
  line("if " + OnIds.Text + " results[" + utostr(WordCount) + "] = " + X.Text + ";");
  Current.push_back({Statement::Branch, OnIds.Of, 0, {{Statement::Assign, X.Of, Stored}}});
}

Value Generator::idiom() {
  StringRef Name = Kernel.From.Idioms[below(Kernel.From.Idioms.size())];
  line("// " + Name.str());
  ++IdiomDepth;
  Value Result = idioms()[Name](*this);
  --IdiomDepth;
  return Result;
}

void Generator::assign() {
  size_t TextBefore = Kernel.Text.size(), StatementsBefore = Current.size();
  Value X = idiom();
  unsigned Index = below(WordCount), Form = below(5);
  Value Old = wordVariable(Index);
  line(Old.Text + (Form == 0 ? " = " : Form < 3 ? " += " : " ^= ") + X.Text + ";");
  Current.push_back({Statement::Assign,
                     MEANS(uint32_t(Form == 0  ? X(T)
                                    : Form < 3 ? Old(T) + X(T)
                                               : Old(T) ^ X(T))),
                     Index});
  if (Kernel.From.Omitted >> Kernel.AssignmentCount++ % 64 & 1) {
    Kernel.Text.resize(TextBefore);
    Current.resize(StatementsBefore);
  }
}

void Generator::branch(unsigned Depth) {
  Value Condition = oneIn(3) ? idCondition() : condition();
  auto Arm = [&] { statements(1 + below(2), Depth + 1); };
  Statement Result = {Statement::Branch, Condition.Of, 0, nested("if " + Condition.Text, Arm)};
  if (oneIn(2))
    Result.Otherwise = nested("else", Arm);
  Current.push_back(std::move(Result));
}

void Generator::loop(unsigned Depth) {
  Value From = oneIn(3) ? Value{"u0", variable(FirstUniform)} : varying();
  Value Rounds = let({fill("$0 % 4", {From}), MEANS(From(T) % 4)});
  unsigned RoundsIndex = Current.back().Target;
  std::vector<Statement> Body = nested("for (u32 i = 0; i < " + Rounds.Text + "; ++i)", [&] {
    statements(1 + below(2), Depth + 1);
    if (!oneIn(3))
      return;
    Value Leaves = oneIn(3) ? idCondition() : condition();
    line("if " + Leaves.Text + " break;");
    std::vector<Statement> Rest = nested("", [&] { statements(below(2), Depth + 1); });
    Statement EndLoop = {Statement::Assign, MEANS(0), RoundsIndex};
    Current.push_back({Statement::Branch, Leaves.Of, 0, {EndLoop}, std::move(Rest)});
  });
  Current.push_back({Statement::Loop, Rounds.Of, 0, std::move(Body)});
}

void Generator::exitIf(const Value &Condition) {
  line("if " + Condition.Text + " return;");
  Current.push_back({Statement::Exit, Condition.Of});
}

/// Each thread gets the salt of another, through LDS or from the first wave through global memory.
void Generator::passBetweenWaves() {
  unsigned Threads = block().volume(), Size = WaveSize, Step = below(Threads);
  auto SaltOf = [=](Thread T, unsigned Flat) {
    return T.Wave.In[(T.block() * Threads + Flat) * RandomKernel::InputsPerThread + Salt];
  };
  if (oneIn(2)) {
    line("lds[flat] = salt, __syncthreads();");
    line("v0 += lds[" + fill("(flat + $0) % $1", {Step, Threads}) + "], __syncthreads();");
    Current.push_back({Statement::Assign,
                       MEANS(uint32_t(variable(0)(T) + SaltOf(T, (T.flat() + Step) % Threads))),
                       0});
    return;
  }
  // The barriers lie in different branches, so LLVM sees no store before the load.
  std::string Slot = utostr(WordCount + 1), Stride = utostr(RandomKernel::OutputsPerThread);
  std::string Sender = pick({"flat / warpSize", "__shfl(flat, 0) / warpSize"});
  line("if (flat < warpSize) results[" + Slot +
       "] = salt, __syncthreads(), __builtin_amdgcn_s_sleep(0);");
  line("else __syncthreads(), v0 += out[(index - flat + " + Sender + ") * " + Stride + " + " +
       Slot + "];");
  Current.push_back(
      {Statement::Branch,
       MEANS(T.flat() < Size),
       0,
       {{Statement::Assign, variable(Salt), Mailed}},
       {{Statement::Assign, MEANS(uint32_t(variable(0)(T) + SaltOf(T, T.flat() / Size))), 0}}});
}

void Generator::statements(unsigned Count, unsigned Depth) {
  while (Count--) {
    if (Depth == 0 && oneIn(16))
      exitIf(oneIn(2) ? idCondition() : condition());
    else if (Depth == 0 && oneIn(16))
      line("__syncthreads();");
    if (Depth >= 2 || !oneIn(4))
      assign();
    else if (oneIn(3))
      loop(Depth);
    else
      branch(Depth);
  }
}

RandomKernel Generator::generate() {
  Dim3 Block = Kernel.Block = pick<Dim3>({1,
                                          32,
                                          64,
                                          64,
                                          100,
                                          128,
                                          256,
                                          {48, 2},
                                          {65, 2},
                                          {96, 2},
                                          {64, 3},
                                          {32, 4},
                                          {128, 2},
                                          {1, 128},
                                          {16, 16},
                                          {5, 7, 3},
                                          {4, 4, 8},
                                          {64, 1, 2},
                                          {1 + below(80), 1 + below(3), 1 + below(2)}});
  std::string Size = utostr(Block.volume());
  std::string Declared = "WAVEFOLD_BLOCK(" + Block.str() + ")";
  Kernel.Text = "KERNEL(" + Kernel.name() + ", " +
                pick<std::string>({Declared, Declared, "__launch_bounds__(" + Size + ")", ""}) +
                ") { // Blocks of " + Block.str() + "\n";

  line("u32 flat = " +
       fill("threadIdx.x + $0 * (threadIdx.y + $1 * threadIdx.z)", {Block.X, Block.Y}) + ";");
  line("u32 index = blockIdx.x * " + Size + " + flat;");
  line("const u32 *own = in + index * " + utostr(RandomKernel::InputsPerThread) + ";");
  line("const u32 *shared = in + " + utostr(Kernel.threads() * RandomKernel::InputsPerThread) +
       ";");
  line("u32 *results = out + index * " + utostr(RandomKernel::OutputsPerThread) + ";");
  line("u32 v0 = own[0], v1 = own[1], v2 = own[2], v3 = own[3], salt = own[4];");
  line("u32 u0 = shared[0], u1 = shared[1];");
  line("__shared__ u32 lds[" + Size + "];");
  if (oneIn(5))
    passBetweenWaves();
  exitIf({"(!own[5])", MEANS(!variable(IsActive)(T))});
  statements(3 + below(4), 0);
  line("results[0] = v0, results[1] = v1, results[2] = v2, results[3] = v3;");
  Kernel.Text += "}\n";
  Kernel.Body = std::move(Current);
  return std::move(Kernel);
}

RandomKernel generateKernel(const Recipe &Wanted) { return Generator(Wanted).generate(); }

} // namespace wavefold::test

// Writes random kernels with trees, atomics and barriers, and with near misses of each.
#pragma once

#include "tests/support/Dice.h"
#include "tests/support/Program.h"

namespace wavefold::test {

/// `in` has two words for each of this many cells, and then one that holds the size.
constexpr unsigned BlockCells = 2048, BlockOutputs = 8 * 1024;

constexpr char BlockPrelude[] = R"(#include "tests/support/MiniHip.h"
template <class T> INLINE T from(u32 x) {
  if constexpr (T(0.5) != 0) return T(int(x) >> 16) * T(0.0007);
  else return T(x * 0x100000001b3);
}
template <class T> INLINE u32 bits(T x) {
  u64 all = 0;
  __builtin_memcpy(&all, &x, sizeof x);
  return all ^ all >> 31;
}
template <class T> INLINE T larger(T a, T b) { return __builtin_elementwise_max(a, b); }
#define OUT(row) out[1024 * (row) + t]
)";

struct BlockKernel {
  std::string Attributes, Body;
  std::vector<Dim3> Blocks;
  unsigned Size, DynamicLds = 0;
};

inline std::string randomTreeLoop(Dice &D, bool IsFloat, bool HasTwo) {
  std::string Step = D.text(
      {"A(t) += A(t + s);", "A(t) += A(t + s);", "A(t) = larger(A(t), A(t + s));",
       "if (A(t + s) < A(t)) A(t) = A(t + s);", "A(t) = A(t) * T(0.75f + !T(0.5) * 3) - A(t + s);",
       "A(t) = mine = mine + A(t + s);", "A(t) = A(t + s) + T(t & 3) + T(s);",
       IsFloat ? "A(t) = (A(t) + A(t + s)) * T(0.7);" : "A(t) ^= A(t + s);"});
  if (HasTwo)
    Step = D.text({Step + " B(t) = larger(B(t), B(t + s));", Step + " B(t) += B(t + s);",
                   "if (A(t + s) > A(t)) A(t) = A(t + s), B(t) = B(t + s);",
                   "if (A(t + s) > A(t) || (A(t + s) == A(t) && B(t + s) < B(t))) "
                   "A(t) = A(t + s), B(t) = B(t + s); else B(t) += 1;"});
  if (D.oneIn(16))
    Step +=
        D.text({" OUT(7) = bits(A(t));", " A(t + s) = T(1);", " A(t) += A(t + 2 * s - 1 - t);"});
  D.Names['s'] = Step;
  D.Names['g'] = D.oneIn(6)
                     ? D.text({"t < s && t + s < blockDim.x", "t < s && t + s < in[4096] - 3",
                               "t < s && t != 3", "t + 1 <= s"})
                     : "t < s";
  D.Names['e'] = D.oneIn(5) ? D.text({"1", "4", "32"}) : "0";
  D.Names['i'] = D.text({"u32", "int"});
  D.Names['p'] = D.text({"", "", "_Pragma(\"nounroll\")"});
  D.Names['f'] = D.text({"$p for ($i s = $n / 2; s > $e; s /= 2) {",
                         "$p for ($i s = $n >> 1; s > $e; s >>= 1) {",
                         "$p for ($i n = $n; n > 1; n /= 2) { $i s = n / 2;"});
  return D.expand(D.oneIn(3) ? "$f __syncthreads(); if ($g) { $s } }\n" +
                                   D.text({"__syncthreads();\n",
                                           "if (t == 0) OUT(6) = bits(A(0));\n__syncthreads();\n"})
                             : "__syncthreads();\n$f if ($g) { $s } __syncthreads(); }\n");
}

inline BlockKernel randomTree(Dice &D) {
  BlockKernel K;
  K.Size = D.oneIn(6) ? D.pick({4u, 6u, 16u, 48u, 96u, 100u, 192u, 1024u})
                      : D.pick({32u, 64u, 128u, 256u, 256u, 512u});
  K.Blocks = {
      K.Size,
      D.pick<Dim3>(
          {K.Size / 2, K.Size / 2 + 1, K.Size / 4, 32, 64, {K.Size / 2, 2}, {K.Size / 2, 1, 2}})};
  std::string Size = llvm::utostr(K.Size),
              Type = D.text({"u32", "int", "float", "float", "double", "u64", "u16"});
  if (D.oneIn(4)) {
    K.Attributes = D.text({"WAVEFOLD_BLOCK(", "__launch_bounds__("}) + Size + ")";
    K.Blocks.pop_back();
  }
  D.Names = {{'S', Size}, {'T', Type}, {'n', D.text({Size, Size, "blockDim.x", "in[4096]"})}};
  bool HasTwo = D.oneIn(3);
  unsigned Layout = D.below(6);
  K.DynamicLds = Layout >= 4 ? 16 * K.Size : 0;
  const char *Layouts[] = {
      "__shared__ T a[$S], b[$S];\n#define A(i) a[i]\n#define B(i) b[i]\n",
      "__shared__ T a[$S + 9], b[1024];\n#define A(i) a[(i) + 9]\n#define B(i) b[i]\n",
      "__shared__ T a[2][$S];\n#define A(i) a[0][i]\n#define B(i) a[1][i]\n",
      "__shared__ T a[$S][2];\n#define A(i) a[i][0]\n#define B(i) a[i][1]\n",
      "extern __shared__ u64 one[], two[];\n#define A(i) ((T *)one)[i]\n#define B(i) ((T "
      "*)two)[(i) + $S]\n",
      "extern __shared__ u64 one[];\n#define A(i) ((T *)one)[(i) + in[4096]]\n#define B(i) ((T "
      "*)one)[i]\n"};
  K.Body = D.expand("using T = $T;\nu32 t = threadIdx.x;\n" + std::string(Layouts[Layout]) +
                    "_Pragma(\"nounroll\") for (u32 i = t + blockDim.x; i < $S; i += blockDim.x) "
                    "A(i) = B(i) = from<T>(in[i]);\n"
                    "T mine = from<T>(in[t]);\n");
  bool Repeats = D.oneIn(6);
  if (Repeats)
    K.Body += "for (u32 turn = 0; turn < in[4096] % 3 + 1; ++turn) {\n";
  for (unsigned Left = 1 + D.oneIn(3), Row = 0; Left--; ++Row) {
    D.Names['r'] = llvm::utostr(Row);
    if (!(Row || Repeats) || !D.oneIn(3))
      K.Body += D.expand(std::string(Row && D.oneIn(3) ? "if (t % 3) " : "") +
                         "A(t) = mine, B(t) = from<T>(in[2048 + t] + $r);\n");
    else if (Repeats && !Row)
      K.Body += "if (turn == 0) A(t) = B(t) = mine;\n";
    if (D.oneIn(16))
      K.Body += D.text(
          {"if (t % 5 == 2) return;\n", "if (__builtin_amdgcn_readfirstlane(t) == 64) return;\n"});
    K.Body += randomTreeLoop(D, Type == "float" || Type == "double", HasTwo);
    K.Body += D.expand(
        D.text({"if (t == 0) OUT($r) = bits(A(0)) + bits(B(0));",
                "if (t == 0) OUT($r) = bits(A(0) + mine);", "OUT($r) = bits(A(0)) - bits(B(0));",
                "mine += A(0); OUT($r) = bits(mine);", "OUT($r) = bits(A(t)) + bits(B(t));",
                "if (t < 3) OUT($r) = bits(A(t + 1));",
                "if (t == 0) OUT($r) = bits(A(0)) + bits(A($S / 4 + 1));",
                "if (t == 0) OUT($r) = bits(mine);", "OUT($r) = bits(A(in[t] % $S));",
                "if (t == $S - 1) OUT($r) = bits(A(0));"}));
    K.Body += Left || Repeats ? "\n__syncthreads();\n" : "\n";
  }
  K.Body += std::string(Repeats ? "}\n" : "") + "#undef A\n#undef B\n";
  return K;
}

/// Each wave has its own counter, so that no result depends on which wave ran first.
inline BlockKernel randomAtomics(Dice &D) {
  BlockKernel K;
  K.Size = D.pick({32u, 64u, 100u, 128u, 7u, 200u});
  K.Blocks = {K.Size, D.pick<Dim3>({64, 33, {24, 4}})};
  if (D.oneIn(4)) {
    K.Attributes = "WAVEFOLD_BLOCK(" + llvm::utostr(K.Size) + ")";
    K.Blocks.pop_back();
  }
  D.Names = {{'T', D.text({"u32", "int", "u64", "long long"})}};
  K.Body = D.expand("using T = $T;\nu32 t = threadIdx.x + blockDim.x * threadIdx.y;\n"
                    "u32 wave = __builtin_amdgcn_readfirstlane(t) / warpSize, x = in[t], got = 0;\n"
                    "__shared__ T own[32];\nT *all = (T *)(out + 4096);\n"
                    "if (t < 32) own[t] = from<T>(in[t]);\n__syncthreads();\n");
  for (unsigned Left = 1 + D.below(3); Left--;) {
    D.Names['o'] = D.text({"add", "add", "sub", "and", "or", "xor", "min", "max"});
    D.Names['a'] = D.text({"own + wave", "all + wave", "all + wave", "own + wave + (x & 1) * 16"});
    D.Names['v'] = D.text(
        {"from<T>(x)", "T(x & 15)", "T(x > got)", "from<T>(x | x >> 3 | x << 5)", "T(in[9])"});
    D.Names['m'] = D.text({"__ATOMIC_RELAXED", "__ATOMIC_RELAXED", "__ATOMIC_SEQ_CST"});
    D.Names['c'] = "__atomic_fetch_$o($a, $v, $m)";
    K.Body += D.expand(
        D.text({"", "", "if (x % 8) ", "if (x % 8 == 1) ", "if (t < 41) ", "if (t % 32 == 0) ",
                "if (x & 4) ", "for (u32 i = 0; i < x % 4; ++i, x += 20) "}) +
        D.text({"$c;\n", "got += bits($c);\n"}) + "x = x * 5 + got + in[t + 2048];\n");
  }
  K.Body += "__syncthreads();\nOUT(0) = got, OUT(1) = bits(own[t % 32]);\n";
  return K;
}

inline BlockKernel randomExchanges(Dice &D) {
  BlockKernel K;
  K.Size = D.pick({64u, 100u, 256u});
  K.Blocks = {K.Size};
  K.Body =
      "u32 t = threadIdx.x, other = blockDim.x - 1 - t, x = in[t];\n__shared__ u32 tile[256];\n";
  for (unsigned Left = 1 + D.below(3); Left--;)
    K.Body +=
        D.text({"", "", "for (u32 i = 0; i < in[4096] % 3 + 1; ++i) "}) +
        D.text(
            {"{ tile[t] = x; __syncthreads(); x += tile[other] + in[x % 64]; __syncthreads(); }\n",
             "{ tile[t] = x; __syncthreads(); x ^= tile[1]; __syncthreads(); }\n",
             "{ OUT(1) = x; __syncthreads(); x += out[1024 + other]; __syncthreads(); }\n",
             "{ u32 old = out[2048 + other]; __syncthreads(); OUT(2) = x; x -= old; "
             "__syncthreads(); }\n"});
  K.Body += "OUT(0) = x;\n";
  return K;
}

inline BlockKernel randomBlockKernel(unsigned Seed) {
  Dice D(Seed);
  return Seed % 10 < 6 ? randomTree(D) : Seed % 10 < 9 ? randomAtomics(D) : randomExchanges(D);
}

} // namespace wavefold::test

// Evaluates a random kernel on the host, a wave at a time, with nothing of the compiler or the
// executor involved.
#include "tests/random/Kernel.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using wavefold::executor::lanes;

namespace wavefold::test {
namespace {

uint64_t lanesWhere(HostWave &Wave, uint64_t Among, const Meaning &Condition) {
  uint64_t Mask = 0;
  for (unsigned Lane : lanes(Among))
    Mask |= uint64_t(Condition({Wave, Lane}) != 0) << Lane;
  return Mask;
}

void execute(HostWave &Wave, ArrayRef<Statement> Body, uint64_t Exec, uint64_t Possible) {
  for (const Statement &Next : Body) {
    Wave.Exec = Exec;
    Wave.Possible = Possible;
    if (Next.Kind == Statement::Assign) {
      std::array<uint64_t, 64> Assigned = Wave.Variables[Next.Target];
      for (unsigned Lane : lanes(Exec))
        Assigned[Lane] = Next.Operand({Wave, Lane});
      Wave.Variables[Next.Target] = Assigned;
    } else if (Next.Kind == Statement::Branch) {
      uint64_t Taken = lanesWhere(Wave, Next.OnIds ? Possible : Exec, Next.Operand);
      execute(Wave, Next.Body, Exec & Taken, Next.OnIds ? Taken : Possible);
      execute(Wave, Next.Otherwise, Exec & ~Taken, Next.OnIds ? Possible & ~Taken : Possible);
    } else {
      for (unsigned Round = 0;; ++Round) {
        uint64_t Looping =
            lanesWhere(Wave, Exec, [&](Thread T) { return Round < Next.Operand(T); });
        if (Looping == 0)
          break;
        execute(Wave, Next.Body, Looping, Possible);
      }
    }
  }
}

} // namespace

unsigned Thread::flat() const { return Wave.FirstThread + Lane; }
Dim3 Thread::id() const { return Wave.Block.position(flat()); }
unsigned Thread::block() const { return Wave.BlockId; }
uint64_t Thread::exec() const { return Wave.Exec; }

Meaning variable(unsigned Index) {
  return [Index](Thread T) { return T.Wave.Variables[Index][T.Lane]; };
}

uint64_t ballot(Thread T, const Meaning &Condition) {
  return lanesWhere(T.Wave, T.exec(), Condition);
}

uint64_t permute(Thread T, const Meaning &X, const Meaning &Source) {
  unsigned Wanted = Source(T), From = T.Wave.Target.permuteSource(T.Lane, Wanted);
  bool Active = T.exec() >> From & 1;
  // A shuffle from one fixed lane may become v_readlane, which ignores exec and crosses halves.
  if ((!Active || From != Wanted) &&
      !lanesWhere(T.Wave, T.Wave.Possible, [&](Thread Other) { return Source(Other) != Wanted; }))
    T.Wave.Unspecified = true;
  return Active ? X(T.at(From)) : 0;
}

std::vector<std::optional<uint32_t>>
RandomKernel::expected(const Gpu &Target, ArrayRef<uint32_t> In, uint32_t Untouched) const {
  std::vector<std::optional<uint32_t>> Out(threads() * OutputsPerThread, Untouched);
  unsigned Size = Block.volume();
  for (unsigned BlockId = 0; BlockId < Blocks; ++BlockId)
    for (unsigned First = 0; First < Size; First += Target.WaveSize) {
      HostWave Wave = {Target, In, Block, BlockId, First};
      Wave.Variables.resize(VariableCount);
      unsigned Base = BlockId * Size + First;
      uint64_t Launched = maskTrailingOnes<uint64_t>(std::min(Target.WaveSize, Size - First));
      uint64_t Active = 0;
      for (unsigned Lane : lanes(Launched)) {
        ArrayRef<uint32_t> Own = In.slice((Base + Lane) * InputsPerThread, InputsPerThread);
        for (unsigned Index = 0; Index <= Salt; ++Index)
          Wave.Variables[Index][Lane] = Own[Index];
        Active |= uint64_t(Own.back() != 0) << Lane;
      }
      Wave.Variables[FirstUniform].fill(In.take_back(2).front());
      Wave.Variables[SecondUniform].fill(In.back());
      Wave.Variables[Stored].fill(Untouched);

      execute(Wave, Body, Active, Launched);
      for (unsigned Lane : lanes(Active))
        for (unsigned Index = 0; Index < OutputsPerThread; ++Index) {
          std::optional<uint32_t> &Word = Out[(Base + Lane) * OutputsPerThread + Index];
          Word = Wave.Variables[Index < WordCount ? Index : Stored][Lane];
          if (Wave.Unspecified)
            Word.reset();
        }
    }
  return Out;
}

} // namespace wavefold::test

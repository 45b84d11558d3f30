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

void execute(HostWave &Wave, ArrayRef<Statement> Body, uint64_t Entered) {
  for (const Statement &Next : Body) {
    uint64_t Exec = Wave.Exec = Entered & ~Wave.Exited;
    if (Next.Kind == Statement::Assign) {
      std::array<uint64_t, 64> Assigned = Wave.Variables[Next.Target];
      for (unsigned Lane : lanes(Exec))
        Assigned[Lane] = Next.Operand({Wave, Lane});
      Wave.Variables[Next.Target] = Assigned;
    } else if (Next.Kind == Statement::Exit) {
      Wave.Exited |= lanesWhere(Wave, Exec, Next.Operand);
    } else if (Next.Kind == Statement::Branch) {
      uint64_t Taken = lanesWhere(Wave, Exec, Next.Operand);
      execute(Wave, Next.Body, Taken);
      execute(Wave, Next.Otherwise, Exec & ~Taken);
    } else {
      for (unsigned Round = 0;; ++Round) {
        uint64_t Looping =
            lanesWhere(Wave, Exec, [&](Thread T) { return Round < Next.Operand(T); });
        if (Looping == 0)
          break;
        execute(Wave, Next.Body, Looping);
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
  unsigned Wanted = Source(T) % T.Wave.Target.WaveSize;
  unsigned From = T.Wave.Target.permuteSource(T.Lane, Wanted);
  T.Wave.ReadsOpenLane |= From != Wanted || !(T.exec() >> From & 1);
  return T.exec() >> From & 1 ? X(T.at(From)) : 0;
}

std::vector<uint32_t> RandomKernel::expected(const Gpu &Target, ArrayRef<uint32_t> In,
                                             uint32_t Untouched, std::vector<bool> &IsOpen) const {
  std::vector<uint32_t> Out(threads() * OutputsPerThread, Untouched);
  unsigned Size = Block.volume();
  for (unsigned BlockId = 0; BlockId < Blocks; ++BlockId)
    for (unsigned First = 0; First < Size; First += Target.WaveSize) {
      HostWave Wave = {Target, In, Block, BlockId, First};
      Wave.Variables.resize(VariableCount);
      unsigned Base = BlockId * Size + First;
      uint64_t Launched = maskTrailingOnes<uint64_t>(std::min(Target.WaveSize, Size - First));
      for (unsigned Lane : lanes(Launched)) {
        ArrayRef<uint32_t> Own = In.slice((Base + Lane) * InputsPerThread, InputsPerThread);
        for (unsigned Index = 0; Index <= IsActive; ++Index)
          Wave.Variables[Index][Lane] = Own[Index];
      }
      Wave.Variables[FirstUniform].fill(In.take_back(2).front());
      Wave.Variables[SecondUniform].fill(In.back());
      Wave.Variables[Stored].fill(Untouched);
      Wave.Variables[Mailed].fill(Untouched);

      execute(Wave, Body, Launched);
      IsOpen.resize((Base + llvm::popcount(Launched)) * OutputsPerThread, Wave.ReadsOpenLane);
      for (unsigned Lane : lanes(Launched)) {
        uint32_t *Results = &Out[(Base + Lane) * OutputsPerThread];
        for (unsigned Index = 0; Index < WordCount && !(Wave.Exited >> Lane & 1); ++Index)
          Results[Index] = Wave.Variables[Index][Lane];
        Results[WordCount] = Wave.Variables[Stored][Lane];
        Results[WordCount + 1] = Wave.Variables[Mailed][Lane];
      }
    }
  return Out;
}

} // namespace wavefold::test

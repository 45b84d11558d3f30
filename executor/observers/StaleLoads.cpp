// Stops a wave that uses what a scalar load may have taken from its cache, although this launch had
// written there.
#include "executor/observers/Dependence.h"
#include "executor/observers/Observers.h"
#include "executor/observers/WriteLog.h"

using namespace llvm;

namespace wavefold::executor {
namespace {

struct FenceNote {
  FenceNote(const Instruction &I, const Processor &)
      : AcquiresFromDevice(
            startsWithAny(I.Name, {"buffer_wbinvl1", "buffer_invl2", "buffer_gl1_inv"}) ||
            (I.Name == "buffer_inv" && I.has("sc1")) ||
            (I.Name == "global_inv" &&
             isAmong(I.modifier("scope").value_or(""), "SCOPE_DEV SCOPE_SYS"))) {}
  bool AcquiresFromDevice;
};

/// An SGPR with bytes that the scalar cache may hold an older value for.
struct StaleWord {
  RegisterId Register;
  uint32_t Bits;
  uint64_t Address;
};

class StaleLoads : public WaveObserver<std::vector<StaleWord>> {
public:
  using WaveObserver::WaveObserver;

  void startBlock(unsigned Waves) override {
    WaveObserver::startBlock(Waves);
    Writes.startBlock(Waves);
  }
  void passBarrier() override { Writes.passBarrier(); }

  /// The compiler may load more than the program asked for, so only a use of stale bytes is wrong.
  void issue(Wave &W, const Instruction &I) override {
    if (I.Kind == InstructionKind::Memory && noteOn<FenceNote>(I, W.Gpu).AcquiresFromDevice)
      Writes.acquire();
    std::vector<StaleWord> &Stale = States[W.Index];
    if (Stale.empty())
      return;
    bool IsScalar = I.Kind == InstructionKind::Scalar || I.Kind == InstructionKind::Branch;
    bool Computes = I.Kind != InstructionKind::Memory && I.Kind != InstructionKind::Lds &&
                    !StringRef(I.Name).starts_with("s_load");
    for (const StaleWord &Each : Stale) {
      auto Describe = [&] {
        return registerName(Each.Register) +
               " may be stale, as a scalar load took what this launch had written " +
               W.Global.describe(Each.Address);
      };
      if (is_contained(I.Reads, Each.Register) && (IsScalar || W.exec()) &&
          (Each.Bits == ~0u || !Computes || dependsOn(W, I, Each.Register, Each.Bits)) &&
          !W.raise({Doubt::StaleUse, I, Describe}))
        W.fail(Describe());
    }
    erase_if(Stale, [&](const StaleWord &Each) { return is_contained(I.Writes, Each.Register); });
  }

  void access(Wave &W, const Instruction &I, const MemoryUse &Use) override {
    if (Use.Kind == Space::Scalar)
      return loadScalars(W, I.Operands[0], Use.Addresses[0], std::min(Use.Size, 4u));
    // An atomic load of a block's scope is a plain load on some GPUs.
    if (I.Results != 0 && Use.Kind != Space::Scratch && W.exec())
      Writes.mayHaveReadFlag(W.Index);
    if (Use.Writes && Use.Kind != Space::Lds)
      for (unsigned Lane : W.activeLanes())
        if (Use.spaceOf(Lane) == Space::Global)
          Writes.write(W.Index, Use.Addresses[Lane], Use.Size);
  }

private:
  void loadScalars(const Wave &W, const Operand &Result, uint64_t Address, unsigned Unit) {
    // The arguments and the dispatch packet are constant.
    if (Address >= GlobalMemory::Reserved)
      return;
    for (unsigned Index = 0; Index < Result.Words; ++Index, Address += 4) {
      unsigned Written = Writes.writtenBefore(W.Index, Address & -4) >> Address % 4;
      uint32_t Bits = 0;
      for (unsigned Byte = 0; Byte < Unit; ++Byte)
        Bits |= (Written >> Byte & 1) * 0xff << 8 * Byte;
      if (Bits != 0)
        States[W.Index].push_back({RegisterId(Result.Register + Index), Bits, Address});
    }
  }

  WriteLog Writes;
};

} // namespace

std::unique_ptr<Observer> checkStaleLoads(Counts &Total) {
  return std::make_unique<StaleLoads>(Total);
}

} // namespace wavefold::executor

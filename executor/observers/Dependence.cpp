#include "executor/observers/Dependence.h"

namespace wavefold::executor {

bool dependsOn(const Wave &W, const Instruction &I, RegisterId Source, uint32_t Bits) {
  auto Attempt = [&](uint32_t Flipped) {
    auto Trial = std::make_unique<Wave>(W);
    Trial->Observers = {};
    auto WordsOf = [&](RegisterId Register) {
      return Register < FirstVectorId
                 ? llvm::MutableArrayRef<uint32_t>(Trial->Scalars[Register])
                 : llvm::MutableArrayRef<uint32_t>(Trial->vector(Register - FirstVectorId));
    };
    for (uint32_t &Word : WordsOf(Source))
      Word ^= Flipped;
    I.Execute(*Trial, I);
    std::vector<uint32_t> Results = {Trial->Scalars[Scc]};
    for (RegisterId Register : I.Writes)
      llvm::append_range(Results, WordsOf(Register));
    return Results;
  };
  return Attempt(0) != Attempt(Bits);
}

} // namespace wavefold::executor

// Counts the instructions that are executed.
#include "executor/observers/Observers.h"

namespace wavefold::executor {

std::unique_ptr<Observer> countInstructions(Counts &Total) {
  struct Counter : Observer {
    explicit Counter(Counts &Total) : Total(Total) {}
    void issue(Wave &, const Instruction &I) override {
      Total.add(I.Kind, I.Partner != nullptr, I.IsBarrier);
    }
    Counts &Total;
  };
  return std::make_unique<Counter>(Total);
}

} // namespace wavefold::executor

// The shield for v_bitop3. LLVM gives the sources of a tree of ands, ors and xors three slots, and
// hands a node's slot on to that node's operand. If the node has a second user in the tree, that one
// then reads the operand in its place. This follows LLVM's search, and hides such a node.
#include "lowering/Compat.h"
#include "lowering/OpaqueCopy.h"
#include "lowering/RuleContext.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace wavefold {
namespace {

/// A chain over three sources has no end of its own.
constexpr unsigned MostNodesInTree = 32;

class LogicTree {
public:
  /// LLVM may swap operands before it looks, so \p Swaps has a bit for each depth.
  LogicTree(Instruction &Root, unsigned Swaps) : Block(Root.getParent()), Swaps(Swaps) {
    open(&Root, 0);
  }

  /// A value that is read from a slot which has gone to another, or null.
  Value *misread() const {
    for (auto [Wanted, Slot] : Leaves)
      if (Wanted && Slots[Slot] != Wanted)
        return Wanted;
    return nullptr;
  }

private:
  /// A value and its slot. Zero and all ones need neither.
  using Reading = std::pair<Value *, unsigned>;

  std::optional<Reading> seat(Value *Operand, const Value *Node) {
    if (match(Operand, m_CombineOr(m_Zero(), m_AllOnes())))
      return Reading();
    unsigned Slot = find_if(Slots, [&](Value *Held) { return Held == Operand || Held == Node; }) -
                    Slots.begin();
    if (Slot < 3) {
      Slots.resize(std::max<size_t>(Slots.size(), Slot + 1));
      return Reading(Slots[Slot] = Operand, Slot);
    }
    Value *Plain = nullptr;
    if (!match(Operand, m_Not(m_Value(Plain))) || !is_contained(Slots, Plain))
      return std::nullopt;
    return Reading(Plain, find(Slots, Plain) - Slots.begin());
  }

  bool open(Value *V, unsigned Depth) {
    auto *Node = dyn_cast<Instruction>(V);
    if (!Node || !Node->isBitwiseLogicOp() || Node->getParent() != Block ||
        ++Opened > MostNodesInTree)
      return false;
    bool Swapped = Swaps >> Depth % 3 & 1 && !isa<Constant>(Node->getOperand(1));
    Value *Operands[] = {Node->getOperand(Swapped), Node->getOperand(!Swapped)};
    SmallVector<Value *, 3> Before = Slots;
    std::optional<Reading> Seats[] = {seat(Operands[0], Node), seat(Operands[1], Node)};
    if (!Seats[0] || !Seats[1]) {
      Slots = Before;
      return false;
    }
    for (auto [Operand, Seat] : zip(Operands, Seats))
      if (!open(Operand, Depth + 1))
        Leaves.push_back(*Seat);
    return true;
  }

  const BasicBlock *Block;
  const unsigned Swaps;
  unsigned Opened = 0;
  SmallVector<Value *, 3> Slots;
  SmallVector<Reading> Leaves;
};

Instruction *misreadBelow(Instruction &Root) {
  for (unsigned Swaps = 0; Swaps < 8; ++Swaps)
    if (Value *Shared = LogicTree(Root, Swaps).misread())
      return cast<Instruction>(Shared);
  return nullptr;
}

} // namespace

void hideSharedLogic(RuleContext &Context) {
  if (!Context.GPU.hasBitOp3())
    return;
  DenseSet<const Value *> Uniform;
  SmallVector<Instruction *> Roots;
  for (Instruction &I : instructions(Context.F))
    if (I.isBitwiseLogicOp() && I.getType()->getScalarSizeInBits() > 1) {
      Roots.push_back(&I);
      if (!compat::isDivergent(Context.analysis<UniformityInfoAnalysis>(), &I))
        Uniform.insert(&I);
    }
  for (Instruction *Root : Roots)
    while (Instruction *Shared = misreadBelow(*Root)) {
      SmallVector<Use *> Uses(make_pointer_range(Shared->uses()));
      // It is too late to make a value divergent: a branch may depend on it.
      Value *Hidden =
          Uniform.contains(Shared)
              ? IRBuilder<>(Shared->getNextNode())
                    .CreateIntrinsic(Shared->getType(), Intrinsic::amdgcn_readfirstlane, Shared)
              : opaqueCopyOfBits(Shared, Shared->getNextNode());
      for (Use *U : Uses)
        U->set(Hidden);
      Context.mended(*Root);
    }
}

} // namespace wavefold

#include "backend-passes/lanes/reduce/Step.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace wavefold {

/// How far a step's result may be from its shuffle, and how many operands one sum may have.
constexpr unsigned MaxDistance = 8, MaxOperands = 8;

static bool startsWith(ArrayRef<Piece> Whole, ArrayRef<Piece> Low) {
  return !Low.empty() && Whole.take_front(Low.size()) == Low;
}

StepFinder::StepFinder(Function &F) : Views(F.hasFnAttribute(ReorderFloatsAttribute)) {
  DenseMap<const Value *, unsigned> FromShuffle;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      unsigned Distance = isa<ShuffleCall>(I) ? 0 : MaxDistance;
      for (const Value *Operand : I.operand_values())
        if (auto Found = FromShuffle.find(Operand); Found != FromShuffle.end())
          Distance = std::min(Distance, Found->second + 1);
      if (Distance == MaxDistance || isa<PHINode>(I) || Views.of(&I).empty())
        continue;
      FromShuffle[&I] = Distance;
      if (std::optional<Step> Found = match(I)) {
        Found->Result = &I;
        if (Found->Input && Found->Rest.empty())
          ByLowestPiece[Views.of(&I).front().Of].push_back(Steps.size());
        Steps.push_back(std::move(*Found));
      }
    }
}

const Step *StepFinder::before(const Step &Next) {
  for (unsigned Index : ByLowestPiece.lookup(Next.Own.front().Of))
    if (const Step &Earlier = Steps[Index];
        Views.of(Earlier.Result) == Next.Own &&
        (!Next.Input || Earlier.Operation.isSameOperation(Next.Operation)))
      return &Earlier;
  return nullptr;
}

bool StepFinder::isLowPartOf(Value *V, Value *Whole) {
  return startsWith(Views.of(Whole), Views.of(V));
}

Pieces StepFinder::unshuffled(const Pieces &Moved, Step &Found) {
  Pieces Sources;
  Found.Shuffles.clear();
  for (Piece Each : Moved) {
    if (!Each.isZero()) {
      auto *Shuffle = dyn_cast<ShuffleCall>(Each.Of);
      if (!Shuffle || Shuffle->hasMetadata(FallbackMetadata))
        return {};
      if (!is_contained(Found.Shuffles, Shuffle))
        Found.Shuffles.push_back(Shuffle);
      Piece Source = Views.of(Shuffle->word())[Each.Index];
      Each = Each.IsSign ? Source.sign() : Source;
    }
    Sources.push_back(Each);
  }
  bool MoveAlike =
      !Found.Shuffles.empty() && all_of(Found.Shuffles, [&](const ShuffleCall *Shuffle) {
        const ShuffleCall *First = Found.Shuffles.front();
        return Shuffle->address() == First->address() &&
               Shuffle->getParent() == First->getParent() &&
               Shuffle->isBpermute() == First->isBpermute();
      });
  return MoveAlike ? Sources : Pieces();
}

/// op(own, shuffle(own)), or op(own, guard ? shuffle(own) : identity)
std::optional<Step> StepFinder::matchPair(Step Found, Value *Own, Value *Other) {
  Found.Input = Own;
  Found.Own = Views.of(Own);
  auto *Select = dyn_cast<SelectInst>(Other);
  if (Select && Select->getCondition()->getType()->isIntegerTy())
    for (unsigned Arm : {1, 2})
      if (Found.Operation.isIdentity(Select->getOperand(3 - Arm))) {
        Found.Guard = Select->getCondition();
        Found.GuardHolds = Arm == 1;
        Other = Select->getOperand(Arm);
      }
  if (Found.Own.empty() || unshuffled(Views.of(Other), Found) != Found.Own)
    return std::nullopt;
  return Found;
}

/// For an associative operation, looks for a step among all the operands of a tree of them. The words
/// of a shuffled value may be operands of their own.
std::optional<Step> StepFinder::matchAmongOperands(Instruction &I, const Combiner &Operation) {
  SmallVector<Step::Extra, MaxOperands> Operands = {{&I, false}};
  // One level at a time, as the lane's own x is a result of the same operation.
  for (unsigned Next = 0; Next < Operands.size() && Operands.size() < MaxOperands;) {
    auto *Inner = dyn_cast<Instruction>(Operands[Next].Operand);
    std::optional<Combiner> Its = Inner ? Combiner::of(*Inner) : std::nullopt;
    bool Subtracts =
        Inner && Operation.Opcode == Instruction::Add && Inner->getOpcode() == Instruction::Sub;
    bool IsInterior = Inner && !Operands[Next].Subtracted &&
                      (Inner == &I ||
                       count_if(Inner->users(), [](User *U) { return !isa<TruncInst>(U); }) == 1) &&
                      (Subtracts || (Its && Its->isSameOperation(Operation) &&
                                     Its->algebra(false) != Algebra::Commutative));
    if (!IsInterior) {
      ++Next;
      continue;
    }
    Operands.erase(Operands.begin() + Next);
    Operands.append({{Inner->getOperand(0), false}, {Inner->getOperand(1), Subtracts}});

    for (auto [OwnAt, Own] : enumerate(Operands))
      for (auto [LowAt, Low] : enumerate(Operands))
        for (auto [HighAt, High] : enumerate(Operands)) {
          if (Own.Subtracted || Low.Subtracted || High.Subtracted || OwnAt == LowAt ||
              OwnAt == HighAt || HighAt < LowAt)
            continue;
          std::optional<Step> Found =
              Step{&I, Operation, Own.Operand, Views.of(Own.Operand), {}, nullptr, true, {}};
          if (LowAt == HighAt)
            Found = matchPair(*Found, Own.Operand, Low.Operand);
          else if (!Operation.Operands->isIntegerTy() ||
                   !Operation.integerIdentity()->isNullValue() ||
                   Operation.Opcode == Instruction::Call ||
                   unshuffled(PieceViews::joined(Views.of(Low.Operand), Views.of(High.Operand)),
                              *Found) != Found->Own)
            continue;
          if (!Found)
            continue;
          for (auto [At, Extra] : enumerate(Operands))
            if (At != OwnAt && At != LowAt && At != HighAt)
              Found->Rest.push_back(Extra);
          return Found;
        }
  }
  return std::nullopt;
}

std::optional<Step> StepFinder::matchOperation(Instruction &I) {
  std::optional<Combiner> Operation = Combiner::of(I);
  if (!Operation)
    return std::nullopt;
  Step Found;
  Found.Operation = *Operation;
  for (unsigned Own : {0, 1})
    if (std::optional<Step> Pair = matchPair(Found, I.getOperand(Own), I.getOperand(1 - Own)))
      return Pair;
  if (Operation->algebra(false) == Algebra::Commutative)
    return std::nullopt;
  return matchAmongOperands(I, *Operation);
}

/// select(a < b, a, b), where the comparison may be of the two extended.
std::optional<Step> StepFinder::matchChoice(SelectInst &Select) {
  auto *Compare = dyn_cast<CmpInst>(Select.getCondition());
  if (!Compare)
    return std::nullopt;
  Value *First = Select.getTrueValue(), *Second = Select.getFalseValue();
  auto Extended = [&](Value *V, bool BySign) {
    Pieces View = Views.of(V);
    View.resize(std::max(View.size(), Views.of(Compare->getOperand(0)).size()),
                BySign ? View.back().sign() : Piece());
    return View;
  };
  for (bool Swapped : {false, true})
    for (bool BySign : {false, true}) {
      if (Extended(First, BySign) != Views.of(Compare->getOperand(Swapped)) ||
          Extended(Second, BySign) != Views.of(Compare->getOperand(!Swapped)) ||
          (Compare->isFPPredicate() && Compare->getOperand(0)->getType() != Select.getType()) ||
          Compare->getType()->isVectorTy())
        continue;
      CmpInst::Predicate FirstIf =
          Swapped ? Compare->getSwappedPredicate() : Compare->getPredicate();
      if (!BySign && Compare->isSigned() && Compare->getOperand(0)->getType() != Select.getType())
        FirstIf = ICmpInst::getUnsignedPredicate(FirstIf);
      std::optional<Combiner> Operation = Combiner::choosing(FirstIf, Select);
      if (!Operation)
        return std::nullopt;
      Step Found;
      Found.Operation = *Operation;
      std::optional<Step> Pair = matchPair(Found, First, Second);
      return Pair ? Pair : matchPair(Found, Second, First);
    }
  return std::nullopt;
}

std::optional<Step> StepFinder::match(Instruction &I) {
  Step Moved;
  Moved.Own = unshuffled(Views.of(&I), Moved);
  if (!Moved.Own.empty())
    return before(Moved) ? std::optional(Moved) : std::nullopt;
  auto *Select = dyn_cast<SelectInst>(&I);
  if (!Select)
    return matchOperation(I);
  if (std::optional<Step> Choice = matchChoice(*Select))
    return Choice;
  // guard ? op(x, shuffle(x)) : x
  if (Select->getCondition()->getType()->isIntegerTy())
    for (unsigned Arm : {1, 2}) {
      Pieces Taken = Views.of(Select->getOperand(Arm));
      for (unsigned Index : ByLowestPiece.lookup(Taken.front().Of))
        if (Step Found = Steps[Index]; !Found.Guard && Views.of(Found.Result) == Taken &&
                                       Views.of(Select->getOperand(3 - Arm)) == Found.Own) {
          Found.Guard = Select->getCondition();
          Found.GuardHolds = Arm == 1;
          return Found;
        }
    }
  return std::nullopt;
}

} // namespace wavefold

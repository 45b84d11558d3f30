#include "backend-passes/machine/SdwaEditor.h"

#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace wavefold::machine {

static bool mayChangeExecOrMode(const MachineInstr &MI, const MachineContext &Context) {
  return MI.isCall() || MI.isInlineAsm() || any_of(MI.all_defs(), [&](const MachineOperand &Def) {
           return Context.isExec(Def.getReg()) || Def.getReg() == Context.Mode;
         });
}

SdwaEditor::SdwaEditor(MachineBasicBlock &Block, MachineContext &Context)
    : Context(Context), Block(Block) {
  unsigned Number = 1;
  for (MachineInstr &MI : Block) {
    Number += mayChangeExecOrMode(MI, Context);
    Stretch[&MI] = Number;
    if (is(MI, Opcode::ScalarMove))
      if (std::optional<uint32_t> Constant = Context.constantOf(MI.getOperand(0)))
        ScalarConstants.try_emplace(*Constant, &MI);
  }
}

void SdwaEditor::forEachOp(function_ref<void(MachineInstr &, const VectorOp &)> Visit) {
  // Registers, unlike instructions, are never recycled.
  SmallVector<Register> Results;
  for (MachineInstr &MI : reverse(Block))
    if (decode(MI))
      Results.push_back(MI.getOperand(0).getReg());
  for (Register Result : Results)
    if (MachineInstr *MI = Registers.getUniqueVRegDef(Result))
      if (std::optional<VectorOp> Op = decode(*MI))
        Visit(*MI, *Op);
}

std::optional<VectorOp> SdwaEditor::decode(const MachineInstr &MI) const {
  std::optional<VectorOp> Op = decodeVectorOp(MI);
  return Op && (Op->Op->Width == 32 || Context.GPU.zeroesHighHalf()) ? Op : std::nullopt;
}

std::optional<uint32_t> SdwaEditor::constantOf(const Source &S) const {
  return S.isPlain() ? Context.constantOf(S.Value) : std::nullopt;
}

bool SdwaEditor::isVector(const MachineOperand &Value) const {
  if (!Value.isReg())
    return false;
  StringRef Class = Context.RegisterInfo.getRegClassName(Registers.getRegClass(Value.getReg()));
  return Class.starts_with("VGPR") || Class.starts_with("VReg");
}

MachineInstr *SdwaEditor::movableDefinition(const MachineOperand &Value,
                                            const MachineInstr &At) const {
  if (!Value.isReg() || Value.getSubReg() || !Registers.hasOneNonDBGUse(Value.getReg()))
    return nullptr;
  MachineInstr *Definition = Registers.getUniqueVRegDef(Value.getReg());
  return Stretch.lookup(Definition) == Stretch.lookup(&At) ? Definition : nullptr;
}

bool SdwaEditor::fitsSdwa(const VectorOp &Op) const {
  unsigned OnBus = count_if(Op.Sources, [&](const Source &S) { return !isVector(S.Value); });
  return sdwaFormOf(*Op.Op, Context.Info) && OnBus <= Context.GPU.constantBusLimit();
}

unsigned SdwaEditor::movesNeededFor(ArrayRef<VectorOp> Ops) const {
  SmallSet<uint32_t, 4> Missing;
  for (const VectorOp &Op : Ops)
    for (const Source &S : Op.Sources)
      if (S.Value.isImm() && !ScalarConstants.count(uint32_t(S.Value.getImm())))
        Missing.insert(S.Value.getImm());
  return Missing.size();
}

Register SdwaEditor::scalarHolding(uint32_t Constant) {
  MachineInstr *&Move = ScalarConstants[Constant];
  MachineBasicBlock::iterator Top = Block.SkipPHIsLabelsAndDebug(Block.begin());
  if (!Move)
    Move = BuildMI(Block, Top, DebugLoc(), Context.form(Opcode::ScalarMove),
                   Registers.createVirtualRegister(Context.registerClass("SReg_32")))
               .addImm(int32_t(Constant));
  else
    Block.splice(Top, &Block, Move);
  return Move->getOperand(0).getReg();
}

MachineInstrBuilder SdwaEditor::start(MachineInstr &At, unsigned Opcode) {
  MachineInstrBuilder New =
      BuildMI(Block, At, At.getDebugLoc(), Context.Info.get(Opcode),
              Registers.createVirtualRegister(Context.registerClass("VGPR_32")));
  unsigned Number = Stretch.lookup(&At);
  Stretch[New] = Number;
  return New;
}

void SdwaEditor::addSource(MachineInstrBuilder &New, const MachineOperand &Value) {
  if (Value.isImm()) {
    New.addImm(Value.getImm());
    return;
  }
  New.addReg(Value.getReg(), {}, Value.getSubReg());
  Registers.clearKillFlags(Value.getReg());
}

static MachineOperand useOf(Register Value) { return MachineOperand::CreateReg(Value, false); }

MachineOperand SdwaEditor::writeSdwa(MachineInstr &At, const VectorOp &Op,
                                     const MachineOperand *Rest) {
  MachineInstrBuilder New = start(At, sdwaFormOf(*Op.Op, Context.Info));
  for (const Source &S : Op.Sources) {
    New.addImm(S.Modifiers);
    addSource(New, S.Value.isImm() ? useOf(scalarHolding(S.Value.getImm())) : S.Value);
  }
  New.addImm(/*clamp*/ 0)
      .addImm(encodeSelect(Op.Written))
      .addImm(Rest ? UnusedPreserve : UnusedPad);
  for (const Source &S : Op.Sources)
    New.addImm(encodeSelect(S.Select));
  if (Rest) {
    New.addReg(Rest->getReg(), RegState::Implicit);
    New->tieOperands(0, New->getNumOperands() - 1);
  }
  return useOf(New.getReg(0));
}

MachineOperand SdwaEditor::writePlain(MachineInstr &At, const VectorOp &Op) {
  MachineInstrBuilder New = start(At, Toolchain::get().encodingsOf(Op.Op->Name).Long);
  for (const Source &S : Op.Sources)
    addSource(New, S.Value);
  if (New->getDesc().getNumOperands() > 1 + Op.Sources.size())
    New.addImm(/*clamp*/ 0);
  return useOf(New.getReg(0));
}

void SdwaEditor::erase(MachineInstr &MI) {
  Stretch.erase(&MI);
  MI.eraseFromParent();
}

void SdwaEditor::replace(MachineInstr &Root, const MachineOperand &New,
                         ArrayRef<MachineInstr *> Dead) {
  Register Result = Root.getOperand(0).getReg();
  erase(Root);
  Registers.getUniqueVRegDef(New.getReg())->getOperand(0).setReg(Result);
  // LLVM's next pass erases the constants that this leaves unused.
  for (MachineInstr *MI : Dead) {
    Registers.markUsesInDebugValueAsUndef(MI->getOperand(0).getReg());
    erase(*MI);
  }
}

} // namespace wavefold::machine

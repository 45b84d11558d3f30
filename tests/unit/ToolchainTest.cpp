// A rule is off, with a warning, where LLVM lacks something that it or one of its shields needs.
#include "backend-passes/common/Toolchain.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;

namespace wavefold {
namespace {

class Toolchains : public testing::Test {
protected:
  Toolchains() {
    Context.setDiagnosticHandlerCallBack(
        [](const DiagnosticInfo *Info, void *Text) {
          raw_string_ostream Stream(*static_cast<std::string *>(Text));
          DiagnosticPrinterRawOStream Printer(Stream);
          Info->print(Printer);
        },
        &Warnings);
  }

  static Toolchain without(StringRef Missing) {
    std::vector<StringRef> Names = {
#define WAVEFOLD_OPCODE(Id, Name) Name,
#include "backend-passes/Opcodes.def"
    };
    erase(Names, Missing);
    return {Names, [&](StringRef Pass) { return Pass != Missing; }};
  }

  LLVMContext Context;
  Module M{"", Context};
  Function &F = *Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                  Function::ExternalLinkage, "f", M);
  std::string Warnings;
};

TEST_F(Toolchains, ThisLLVMLacksNothing) {
  for (const PipelineStep &Step : allSteps())
    EXPECT_TRUE(Toolchain::get().mayRun(Step, F)) << infoOf(Step.Id).Name.str();
  EXPECT_EQ(Warnings, "");
}

TEST_F(Toolchains, ARenamedOpcodeTurnsOffWhatDependsOnItsShield) {
  Toolchain Renamed = without("V_MOV_B32_dpp");
  EXPECT_TRUE(Renamed.mayRun(Rule::Permute, F));
  EXPECT_EQ(Warnings, "");
  EXPECT_FALSE(Renamed.mayRun(Rule::Shuffle, F));
  EXPECT_FALSE(Renamed.mayRun(Rule::Shuffle, F));
  EXPECT_EQ(StringRef(Warnings).count(
                "wavefold: shuffle is off, because this LLVM has no "
                "instruction V_MOV_B32_dpp, which the shield for dpp-mirrored needs"),
            1u)
      << Warnings;
}

TEST_F(Toolchains, AndNoOtherShield) {
  Toolchain Renamed = without("V_MBCNT_*");
  for (const PipelineStep &Step : allSteps())
    EXPECT_EQ(Renamed.mayRun(Step, F),
              Step.Mends ? Step.Mends->Name != "repeated-count" : Step.Id != Rule::Rank)
        << infoOf(Step.Id).Name.str();
  EXPECT_TRUE(StringRef(Warnings).contains("the shield for repeated-count is off")) << Warnings;
}

TEST_F(Toolchains, EachShieldHasItsPlaceInTheOrder) {
  for (const Fault &Row : allFaults()) {
    unsigned Stages = 0;
    for (const PipelineStep &Step : allSteps())
      Stages |= Step.Mends == &Row ? Step.When : 0;
    EXPECT_EQ(Stages, Row.isPresent() ? Row.Stages : 0) << Row.Name.str();
  }
}

TEST_F(Toolchains, SoDoesARenamedPass) {
  Toolchain Renamed = without("finalize-isel");
  EXPECT_FALSE(Renamed.mayRun(Rule::LaneMask, F));
  EXPECT_TRUE(
      StringRef(Warnings).contains("no pass finalize-isel, which the shield for mask-class needs"));
  EXPECT_TRUE(Renamed.mayRun(Rule::Sdwa, F));
}

TEST_F(Toolchains, SoDoesTheUserWithoutAWarning) {
  addToDisabled(F, "load-shield");
  EXPECT_FALSE(Toolchain::get().mayRun(Rule::UniformWave, F));
  EXPECT_TRUE(Toolchain::get().mayRun(Rule::Rank, F));
  EXPECT_EQ(Warnings, "");
}

} // namespace
} // namespace wavefold

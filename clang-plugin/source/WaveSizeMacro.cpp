#include "clang-plugin/source/WaveSizeMacro.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace wavefold {
namespace {

constexpr llvm::StringLiteral Spellings[] = {WaveSizeMacro, "__AMDGCN_WAVEFRONT_SIZE__"};
constexpr llvm::StringLiteral Origin = "<wavefold wave size>";

/// An #if with its #elifs and its #else.
struct Conditional {
  /// How many of its conditions read the macro's value without asking whether it has one.
  unsigned Comparisons = 0;
  bool NamesMacro = false, HasElse = false;
  /// Whether the arm at hand is the one that a compile without the macro takes.
  bool InArmWithout = false;
  bool InDeviceArm = false;
};

/// Whether the conditionals of \p Text, without the macro, end in an #error or choose no wave size.
bool directivesNeedMacro(StringRef Text) {
  SmallVector<Conditional> Open;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line = Line.ltrim(); !Line.consume_front("#"))
      continue;
    StringRef Directive = Line.ltrim().take_while(llvm::isAlpha);
    if (Directive.starts_with("if"))
      Open.emplace_back();
    if (Open.empty())
      continue;
    Conditional &Last = Open.back();
    bool IsReached = llvm::none_of(Open, [](const Conditional &C) { return C.InDeviceArm; });
    if (Directive.starts_with("if") || Directive == "elif") {
      bool Names = Line.contains(WaveSizeMacro), Asks = Line.contains("def");
      bool Negates = Directive == "ifndef" || Line.contains(Asks ? "!defined" : "!=");
      Last.NamesMacro |= Names;
      Last.Comparisons += Names && !Asks;
      Last.InArmWithout = Names && Negates;
      Last.InDeviceArm = !Negates && ((Names && Asks) || Line.contains("__HIP_DEVICE_COMPILE__"));
    } else if (Directive == "else") {
      Last.HasElse = true;
      Last.InDeviceArm = false;
      Last.InArmWithout = Last.NamesMacro && !Last.InArmWithout;
    } else if (Directive == "error" && Last.InArmWithout && IsReached) {
      return true;
    } else if (Directive == "endif") {
      if (Last.Comparisons >= 2 && !Last.HasElse && IsReached)
        return true;
      Open.pop_back();
    }
  }
  return false;
}

class WaveSizeSupplier : public PPCallbacks {
public:
  WaveSizeSupplier(Preprocessor &PP, std::string Value) : PP(PP), Value(std::move(Value)) {}

private:
  void LexedFileChanged(FileID File, LexedFileChangeReason Why, SrcMgr::CharacteristicKind,
                        FileID Previous, SourceLocation) override {
    SourceManager &Sources = PP.getSourceManager();
    // The main file is entered before -D has taken effect.
    bool Starts = Why == LexedFileChangeReason::EnterFile ? File != Sources.getMainFileID()
                                                          : Previous == PP.getPredefinesFileID();
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    if (Supplied || !Starts || !Entry)
      return;
    StringRef Text = Sources.getBufferData(File);
    StringRef Folder = llvm::sys::path::filename(Entry->getDir().getName());
    // Those of HIP's own headers that name it do not build without it.
    if (Text.contains(WaveSizeMacro) && (Folder == "amd_detail" || directivesNeedMacro(Text)))
      define();
  }

  void define() {
    Supplied = true;
    SourceManager &Sources = PP.getSourceManager();
    SourceLocation Where = Sources.getLocForStartOfFile(Sources.createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(Value, Origin), SrcMgr::C_System));
    Token Number;
    Lexer::getRawToken(Where, Number, Sources, PP.getLangOpts());
    for (StringRef Name : Spellings) {
      if (PP.isMacroDefined(Name))
        continue;
      MacroInfo *Macro = PP.AllocateMacroInfo(Where);
      Macro->setTokens(Number, PP.getPreprocessorAllocator());
      Macro->setDefinitionEndLoc(Where);
      Macro->setIsAllowRedefinitionsWithoutWarning(true);
      PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Macro);
    }
  }

  Preprocessor &PP;
  std::string Value;
  bool Supplied = false;
};

} // namespace

std::string supplyWaveSizeOnDemand(Preprocessor &PP) {
  const TargetInfo &Info = PP.getTargetInfo();
  std::string Value =
      llvm::utostr(Info.getTriple().isAMDGCN() ? Info.getGridValue().GV_Warp_Size : 64);
  PP.addPPCallbacks(std::make_unique<WaveSizeSupplier>(PP, Value));
  std::string Text = ("#line 1 \"" + Origin + "\"\n").str();
  for (StringRef Name : Spellings)
    Text +=
        ("#ifndef " + Name + "\nstatic const int " + Name + " = " + Value + ";\n#endif\n").str();
  return Text;
}

bool usesWaveSizeConstant(ASTContext &Context) {
  return llvm::any_of(Spellings, [&](StringRef Name) {
    return llvm::any_of(Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)),
                        [](const NamedDecl *Constant) { return Constant->isReferenced(); });
  });
}

bool isSuppliedOnDemand(SourceLocation Where, const SourceManager &Sources) {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getSpellingLoc(Where));
  return Place.isValid() && Place.getFilename() == Origin;
}

} // namespace wavefold

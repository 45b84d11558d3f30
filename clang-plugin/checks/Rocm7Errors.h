// Watches Clang's errors for the two that older code meets in HIP 7's headers, and adds a note to
// each that says what to write.
#pragma once

#include "clang/Frontend/CompilerInstance.h"

namespace wavefold {

class Rocm7Errors : public clang::ForwardingDiagnosticConsumer {
public:
  /// It stands before the compiler's printer until stop().
  static Rocm7Errors &watch(clang::CompilerInstance &Compiler);
  /// Ends this object's life. True if all code was understood: there was no error, or only such
  /// as refuse a 32-bit mask.
  bool stop();

private:
  explicit Rocm7Errors(clang::CompilerInstance &Compiler);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void EndSourceFile() override { Printer.EndSourceFile(); }
  clang::SourceLocation findWarpSize(clang::CharSourceRange Range) const;
  bool standsForWarpSize(clang::IdentifierInfo &Name, unsigned Depth) const;
  void addNote(clang::SourceLocation Where, llvm::StringRef Text);

  clang::CompilerInstance &Compiler;
  clang::DiagnosticConsumer &Printer;
  std::unique_ptr<clang::DiagnosticConsumer> OwnedPrinter;
  unsigned MaskErrors = 0;
  /// What the last error and its notes have shown so far.
  struct {
    bool NeedsNote = false, RefusesMask = false, WantsConstant = false;
    clang::SourceLocation WarpSize;
  } Last;
};

} // namespace wavefold

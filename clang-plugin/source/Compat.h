// The differences between Clang versions. lowering/Compat.h has LLVM's.
#pragma once

#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/ParsedAttr.h"
#include "llvm/Config/llvm-config.h"

namespace wavefold::compat {

#if LLVM_VERSION_MAJOR >= 21
using OpenCLKernelAttr = clang::DeviceKernelAttr;
inline clang::IdentifierInfo *nameOf(const clang::IdentifierLoc &Id) {
  return Id.getIdentifierInfo();
}
inline clang::SourceLocation locationOf(const clang::IdentifierLoc &Id) { return Id.getLoc(); }
#else
using OpenCLKernelAttr = clang::OpenCLKernelAttr;
inline clang::IdentifierInfo *nameOf(const clang::IdentifierLoc &Id) { return Id.Ident; }
inline clang::SourceLocation locationOf(const clang::IdentifierLoc &Id) { return Id.Loc; }
#endif

/// Whether the driver leaves HIP's code generation to the linker, without -fgpu-rdc and without saying
/// so. From version 23 it asks for link-time optimisation.
inline bool driverLinksBitcode([[maybe_unused]] const clang::LangOptions &Language) {
#if LLVM_VERSION_MAJOR == 21 || LLVM_VERSION_MAJOR == 22
  return Language.OffloadingNewDriver;
#else
  return false;
#endif
}

/// Default options, in the form that a diagnostics engine or printer takes.
struct OwnedDiagnosticOptions {
#if LLVM_VERSION_MAJOR >= 21
  clang::DiagnosticOptions Options;
  clang::DiagnosticOptions &get() { return Options; }
#else
  llvm::IntrusiveRefCntPtr<clang::DiagnosticOptions> Options = new clang::DiagnosticOptions;
  clang::DiagnosticOptions *get() { return Options.get(); }
#endif
};

inline std::unique_ptr<clang::CompilerInstance>
createCompiler(std::shared_ptr<clang::CompilerInvocation> Invocation, clang::FileManager &Files) {
#if LLVM_VERSION_MAJOR >= 21
  auto Compiler = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
#else
  auto Compiler = std::make_unique<clang::CompilerInstance>();
  Compiler->setInvocation(std::move(Invocation));
#endif
#if LLVM_VERSION_MAJOR >= 22
  Compiler->setVirtualFileSystem(Files.getVirtualFileSystemPtr());
#endif
  Compiler->setFileManager(&Files);
  return Compiler;
}

} // namespace wavefold::compat

// Runs the checks at the end of a file, for the plugin and for wavefold-rewrite.
#pragma once

#include "clang-plugin/checks/Checker.h"
#include "clang-plugin/checks/EditSet.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

namespace wavefold {

/// That of the GPU; 64 in the host pass, as in HIP's headers.
unsigned waveSizeOf(const clang::CompilerInstance &Compiler);

/// The edits as offsets into their file.
std::vector<TextEdit> textEdits(const Finding &Found, const clang::SourceManager &Sources);

/// \p Handle gets the findings, unless the file has an error other than a refused 32-bit mask.
std::unique_ptr<clang::ASTConsumer>
createCheckConsumer(clang::CompilerInstance &Compiler, CheckSet Chosen,
                    std::function<void(llvm::ArrayRef<Finding>)> Handle);

/// Reports the findings as Clang warnings with fix-its.
std::unique_ptr<clang::ASTConsumer> createWarningConsumer(clang::CompilerInstance &Compiler,
                                                          CheckSet Chosen);

} // namespace wavefold

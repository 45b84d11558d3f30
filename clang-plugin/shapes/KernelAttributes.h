// [[wavefold::block]], block_1d, block_whole_waves and off, as they stand in the AST.
#pragma once

#include "lowering/BlockShape.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace wavefold {

/// For an annotation that needs no argument. Clang 22 writes unreadable bitcode for a file that has
/// annotations both with and without arguments, which -save-temps runs into.
clang::Expr *placeholderArgument(clang::ASTContext &Context);

bool isKernel(const clang::FunctionDecl &Function);

/// The function's annotation of that name (see lowering/Annotations.h), or null.
const clang::AnnotateAttr *findAnnotation(const clang::FunctionDecl &Function,
                                          llvm::StringRef Name);

/// What the attributes of \p Kernel say. Sizes that are invalid or
/// still depend on a template argument are unknown.
BlockShape declaredShape(const clang::FunctionDecl &Kernel, unsigned WaveSize);

/// Reports attributes on a function that is no kernel, and shapes that no launch can have.
void checkKernelAttributes(const clang::FunctionDecl &Function, unsigned WaveSize);

} // namespace wavefold

// Checks kernels' declared shapes against their launches, and infers the shapes of the others.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace wavefold {

/// It must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> createShapeConsumer(clang::CompilerInstance &Compiler,
                                                        bool InferShapes);

} // namespace wavefold

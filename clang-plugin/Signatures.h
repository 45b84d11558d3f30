// Tells wavefold-report --run what each kernel takes, as the machine code does not say.
// tools/report/run/Signatures.h describes the file, and reads it.
#pragma once

#include "clang/AST/ASTConsumer.h"
#include <memory>
#include <string>

namespace wavefold {

std::unique_ptr<clang::ASTConsumer> createSignatureWriter(std::string Path);

} // namespace wavefold

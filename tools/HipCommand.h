// What both tools need to know about a build's compile commands.
#pragma once

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace wavefold {

using Arguments = std::vector<std::string>;
using DatabaseOrError = llvm::Expected<std::unique_ptr<clang::tooling::CompilationDatabase>>;

/// \p Build is a folder with a compile_commands.json, or that file.
DatabaseOrError loadDatabase(llvm::StringRef Build);
DatabaseOrError findDatabaseAbove(llvm::StringRef Source);

/// What \p Path means to a command that runs in \p Directory.
std::string pathFrom(llvm::StringRef Directory, llvm::StringRef Path);

/// The source, and every word that may name a file, such as @FILE and --config=FILE.
std::vector<std::string> filesNamedBy(const clang::tooling::CompileCommand &Command);

/// Whether the file's name or a flag says that it is HIP.
bool declaresHip(const clang::tooling::CompileCommand &Command);
/// hipcc takes every C++ file for HIP.
bool usesHipcc(const clang::tooling::CompileCommand &Command);

/// The command's arguments for a Clang that lies elsewhere, with what the build's own compiler
/// implies spelled out, and without the compiler or any output.
Arguments portableArguments(const clang::tooling::CompileCommand &Command);

/// The prefix under which the running program is installed.
std::string installPrefix();
/// A folder for -isystem, which holds wavefold's headers and no others.
std::string headerSearchPath();

} // namespace wavefold

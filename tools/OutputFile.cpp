#include "tools/OutputFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavefold {

Error checkOutputPath(StringRef Path) {
  if (is_contained({".hip", ".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"},
                   sys::path::extension(Path)))
    return createStringError("'" + Path + "' is the name of a source file; choose another output");
  // Libraries read these, and do not say which.
  if (is_contained({".rsp", ".cfg"}, sys::path::extension(Path)) ||
      is_contained({"compile_commands.json", "compile_flags.txt"}, sys::path::filename(Path)))
    return createStringError("'" + Path +
                             "' is the name of a file of flags; choose another output");
  return Error::success();
}

Error checkNotAnInput(StringRef Option, StringRef Path, ArrayRef<std::string> Inputs) {
  if (any_of(Inputs, [&](StringRef Input) { return sys::fs::equivalent(Path, Input); }))
    return createStringError(Option + " would overwrite '" + Path +
                             "', which this run reads; choose another output");
  return Error::success();
}

Error writeOutput(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  std::error_code Failure;
  raw_fd_ostream Out(Path, Failure);
  if (!Failure) {
    Write(Out);
    Out.flush();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

} // namespace wavefold
